import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from heedful import HeedfulError
from heedful_export.corpus import check_trainable, folds, labels_of, load_corpus, person_of, scale_of
from training.invented import changed, people, turns_of, write

DIALOGUE = "Interviewer: How have you been?\nParticipant: Fine, thank you.\n"
WOZ = (
    "start_time\tstop_time\tspeaker\tvalue\n"
    "1.0\t2.0\tEllie\thow_week (how was your week)\n"
    "2.5\t4.0\tParticipant\tit was <laughter> long\n"
    "4.5\t6.0\tParticipant\tand rainy\n"
)
EXTENDED = "Start_Time,End_Time,Text,Confidence\n1.0,2.0,it was long,0.9\n4.0,6.0, and rainy,0.8\n"


def folder_of(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return root


def summary(interviews):
    return {i.id: (i.label, i.phq, i.split) for i in interviews}


def test_the_score_decides_the_label(tmp_path):
    a, b, c = people(3)
    rows = [changed(a, phq=10, split="Validation"), changed(b, phq=9.5), changed(c, split="TEST")]
    found = load_corpus(write(tmp_path / "corpus.jsonl", rows))
    assert summary(found) == {"p0": (1, 10, "dev"), "p1": (0, 9.5, None), "p2": (0, None, "test")}


@pytest.mark.parametrize(
    "table",
    [
        "id,phq,group,gender\nann,12,g,female\nsite/bo.txt,3.5,,NA\n",
        "\ufeffID;PHQ-9;Group;Gender\r\nann.txt;12,0;g;female\r\nbo;3,5;;\r\n;;;\r\n",
        "File\tPHQ score\tgroup\tgender\nann\t12\tg\tfemale\nsite/bo\t3.5\t\t\n".encode("utf-16"),
    ],
)
def test_a_folder_with_a_labels_table_as_people_save_it(tmp_path, table):
    ann, bo = load_corpus(
        folder_of(tmp_path, {"ann.txt": DIALOGUE, "site/bo.txt": DIALOGUE, "labels.csv": table})
    )
    assert (ann.label, ann.phq, ann.group, ann.meta) == (1, 12, "g", {"gender": "female"})
    assert (bo.label, bo.phq, bo.group, bo.meta) == (0, 3.5, None, {})
    assert [turn.text for turn in ann.turns] == ["How have you been?", "Fine, thank you."]


@pytest.mark.parametrize(
    ("table", "groups"),
    [
        ("Participant ID,file,label\n7,a.txt,1\n7,b.txt,0\n", ["7", "7"]),
        ("id,participant_id,label\na,7,1\nb,,0\n", ["7", None]),
        ("file,participant_id,group,label\na,7,g,1\nb,8,g,0\n", ["g", "g"]),
        ("participant_id,label\na,1\nb,0\n", [None, None]),
    ],
)
def test_a_participant_id_beside_another_id_is_the_group(tmp_path, table, groups):
    found = load_corpus(folder_of(tmp_path, {"a.txt": DIALOGUE, "b.txt": DIALOGUE, "labels.csv": table}))
    assert [interview.group for interview in found] == groups


def test_a_labels_table_may_lie_elsewhere_and_replaces_a_rows_own_labels(tmp_path):
    corpus = write(tmp_path / "corpus.jsonl", [changed(people(1)[0], phq=2)])
    table = folder_of(tmp_path, {"scores.csv": "id,label\np0,yes\n"}) / "scores.csv"
    assert summary(load_corpus(corpus, table)) == {"p0": (1, None, None)}
    with pytest.raises(HeedfulError, match="goes with a corpus's path"):
        load_corpus(people(1), table)


@pytest.mark.parametrize("place", ["{0}_P/{0}_TRANSCRIPT.csv", "{0}_TRANSCRIPT.csv"])
def test_daic_woz_as_it_comes(tmp_path, place):
    header = "Participant_ID,PHQ8_Binary,PHQ8_Score,Gender,PHQ8_Sleep\n"
    files = {place.format(number): WOZ for number in (901, 902, 903)} | {
        place.format(904): WOZ.replace("1.0\t2.0\tEllie\thow_week (how was your week)\n", ""),
        "901_P/901_COVAREP.csv": "0,0.1,0.2\n",
        "train_split_Depression_AVEC2017.csv": header + "901,0,10,0,2\n904,0,1,1,0\n",
        "dev_split_Depression_AVEC2017.csv": header + "902,0,4,1,1\n",
        "test_split_Depression_AVEC2017.csv": "participant_ID,Gender\n903,1\n",
    }
    assert "903" not in summary(load_corpus(folder_of(tmp_path, files)))
    folder_of(tmp_path, {"full_test_split.csv": "Participant_ID,PHQ_Binary,PHQ_Score,Gender\n903,1,20,1\n"})
    found = {interview.id: interview for interview in load_corpus(tmp_path)}
    assert summary(found.values()) == {
        "901": (1, 10, "train"),
        "902": (0, 4, "dev"),
        "903": (1, 20, "test"),
        "904": (0, 1, "train"),
    }
    assert [turn.text for turn in found["901"].turns] == ["how was your week", "it was long and rainy"]
    assert {turn.role for turn in found["904"].turns} == {"participant"}
    assert (found["901"].meta["gender"], scale_of(list(found.values()))) == ("female", "PHQ-8")


def test_two_daic_transcripts_of_one_participant_must_agree(tmp_path):
    files = {
        "901_P/901_TRANSCRIPT.csv": WOZ,
        "old/901_TRANSCRIPT.csv": WOZ.replace("\n", "\r\n"),
        "train_split.csv": "Participant_ID,PHQ_Score\n901,3\n",
    }
    assert summary(load_corpus(folder_of(tmp_path, files))) == {"901": (0, 3, "train")}
    folder_of(tmp_path, {"old/901_TRANSCRIPT.csv": WOZ.replace("rainy", "sunny")})
    with pytest.raises(HeedfulError, match=r"901_P.901_TRANSCRIPT\.csv and .*old.901_TRANSCRIPT\.csv"):
        load_corpus(tmp_path)


def test_e_daic_as_it_comes(tmp_path):
    files = {
        "data/801_P/801_Transcript.csv": EXTENDED,
        "labels/train_split.csv": "Participant_ID,Gender,PHQ_Binary,PHQ_Score\n801,male,1,15\n",
    }
    (interview,) = load_corpus(folder_of(tmp_path, files))
    assert summary([interview]) == {"801": (1, 15, "train")}
    assert " ".join(t.text for t in interview.turns if t.role == "participant") == "it was long and rainy"


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.txt": DIALOGUE}, "labels.csv"),
        ({"a.txt": DIALOGUE, "b.txt": DIALOGUE, "labels.csv": "id,label\na,1\n"}, "missing for 'b'"),
        ({"a.txt": DIALOGUE, "labels.csv": "id,label\na,1\nz,0\n"}, "lacks: 'z'"),
        ({"a.txt": DIALOGUE, "labels.csv": "id,label\na,1\na,0\n"}, "duplicate ids: 'a'"),
        ({"a.txt": DIALOGUE, "labels.csv": "id,label\na,2\n"}, "no usable 'label'"),
        ({"a.txt": DIALOGUE, "labels.csv": "id,phq\na,28\n"}, "no usable 'phq'"),
        ({"a.txt": DIALOGUE, "labels.csv": "name,label\na,1\n"}, "needs the columns 'id'"),
        ({"a.txt": DIALOGUE, "labels.csv": "id,label,split\na,1,holdout\n"}, "split of 'a' is unknown"),
        ({"901_TRANSCRIPT.csv": WOZ}, "split"),
        (
            {"901_TRANSCRIPT.csv": WOZ, "dev_split.csv": "Participant_ID,PHQ_Score\n902,3\n"},
            "transcript: '902'",
        ),
        (
            {"c.jsonl": '{"id": "a", "label": 1, "phq": 99, "turns": [{"role": "user", "text": "hi"}]}'},
            "'phq'",
        ),
        ({}, "no interviews"),
    ],
)
def test_a_faulty_folder_gets_a_message_that_names_the_cause(tmp_path, files, message):
    with pytest.raises(HeedfulError, match=message):
        load_corpus(folder_of(tmp_path, files))


@pytest.mark.parametrize("typed", ["g", " G "])
def test_a_group_may_not_straddle_the_marked_splits(typed):
    a, b = people(2)
    with pytest.raises(HeedfulError, match="more than one split: 'g'"):
        load_corpus([changed(a, group=typed), changed(b, group="g", split="test")])


def test_many_interviews_of_few_people_are_too_few():
    with pytest.raises(HeedfulError, match="3 positive and 3 negative"):
        check_trainable([changed(i, group=f"g{n % 6}") for n, i in enumerate(people(60))])


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.lists(st.integers(0, 30), min_size=10, max_size=40), st.integers(2, 5), st.integers(0, 9))
def test_folds_test_everyone_once_and_keep_groups_whole(groups, k, seed):
    interviews = people(len(groups) + 5)
    interviews[5:] = [changed(i, group=f"g{group}") for i, group in zip(interviews[5:], groups, strict=True)]
    splits = folds(interviews, k, seed)
    assert sorted(np.concatenate([test for _, test in splits])) == list(range(len(interviews)))
    for train, test in splits:
        assert len(test) and len(train) + len(test) == len(interviews)
        assert not {person_of(interviews[row]) for row in train} & {
            person_of(interviews[row]) for row in test
        }


def test_folds_are_stratified_and_follow_the_seed():
    interviews = [changed(i, label=int(n < 10)) for n, i in enumerate(people(50))]
    assert [(len(test), labels_of(interviews)[test].sum()) for _, test in folds(interviews)] == [(10, 2)] * 5
    first = [folds(interviews, 5, seed)[0][1].tolist() for seed in (0, 0, 1)]
    assert first[0] == first[1] != first[2]


def test_a_copy_under_another_id_stays_in_the_fold_of_its_original():
    originals = [changed(i, group=f"g{n // 2}") for n, i in enumerate(people(20))]
    copies = [
        changed(i, id=f"copy of {i.id}", group=None, turns=turns_of(*(t.text.upper() for t in i.turns)))
        for i in originals
    ]
    for _, test in folds(originals + copies):
        assert test[test < 20].tolist() == (test[test >= 20] - 20).tolist()
        assert set(np.bincount(test % 20 // 2)) == {0, 4}


def test_an_edited_copy_stays_in_the_fold_of_its_original():
    def person(number, id, *days):
        answers = (f"On day {day} I slept for {number} hours and then went out for a walk." for day in days)
        return changed(
            people(1)[0], id=id, turns=turns_of(*(text for a in answers for text in ("How so?", a)))
        )

    originals = [person(number, f"a{number}", 1, 2, 3) for number in range(10)]
    edited = [person(number, f"b{number}", 1, 2, 4) for number in range(10)]
    for _, test in folds(originals + edited):
        assert test[test < 10].tolist() == (test[test >= 10] - 10).tolist()
    quoting = [person(number, f"c{number}", 1, 5, 6) for number in range(10)]
    assert len(folds(originals + quoting, 20)) == 20


def test_a_script_or_a_few_words_do_not_make_strangers_one_person():
    scripted = [changed(i, turns=people(1)[0].turns) for i in people(5)]
    brief = [changed(i, turns=turns_of("Well?", "Fine, thanks.")) for i in people(4)]
    for rows in (scripted, brief):
        assert [len(test) for _, test in folds(rows, len(rows))] == [1] * len(rows)
