import subprocess
import sys

import pytest

import heedful
import heedful_zoo
from heedful.reporting.summary import chance
from heedful_runtime.manifest import Calibration, RelevanceSpec


def said(text):
    return {"role": "participant", "text": text}


def asked(text):
    return {"role": "interviewer", "text": text}


def text_of(page, selector):
    return " ".join(page.select_one(selector).get_text().split())


def transcript_of(page):
    return [
        "".join(text for text in turn.strings if "tag" not in text.parent.get("class", []))
        for turn in page.select(".turns p")
    ]


@pytest.mark.parametrize(
    ("outcome", "headline"),
    [("elevated", "are elevated"), ("not_elevated", "are not elevated"), ("indeterminate", "Undecided")],
)
def test_the_top_gives_the_result_and_its_limits(page_of, scorer_with, turns, outcome, headline):
    scorer = scorer_with(outcome, prevalence=0.1)
    result, page = scorer.score(turns), page_of(turns, scorer)
    assert headline in text_of(page, "#outcome h2")
    assert f"{result.probability:.0%} against a base rate of 10%" in text_of(page, "#chance")
    assert f"{round(result.phq.low)} to {round(result.phq.high)}" in text_of(page, "#phq")
    assert "No questionnaire was filled in" in text_of(page, "#phq")
    assert "rules nothing out" in text_of(page, "#no-flag")
    assert "Not a diagnosis" in text_of(page, "#limits")
    assert "Not validated on spoken clinical interviews" in text_of(page, "#limits")
    assert result.model.hash[:12] in text_of(page, "footer")


def test_the_marker_lies_in_the_zone_of_the_outcome(page_of, scorer_with, turns):
    calibration = Calibration(slope=0.01, intercept=0.5, lower=-1, upper=0.3)
    page = page_of(turns, scorer_with(calibration=calibration, prevalence=0.05))
    zone, marker = page.select_one(".zone.elevated"), page.select_one("#chance .point")
    assert page.select_one("#outcome.elevated")
    assert float(zone["x"][:-1]) < float(marker["cx"][:-1]) < 10
    assert not page.select("#phq")


def test_the_flag_comes_first_with_the_words_that_raised_it(page_of, scorer_with, turns):
    page = page_of(turns, scorer_with("not_elevated", flags=True))
    assert page.main.find()["id"] == "flag"
    assert turns[0]["text"] in text_of(page, "#flag")
    assert turns[1]["text"] in text_of(page, "#flag")
    assert "11 more" in text_of(page, "#flag")
    assert [mark.get_text() for mark in page.select(".turns mark.flag")] == [t["text"] for t in turns[1::2]]
    assert "low score, but a self-harm flag" in text_of(page, "#outcome")
    assert not page.select("#no-flag")


def test_a_flag_shows_when_there_is_no_score(page_of, scorer_with):
    page = page_of([asked("Any dark thoughts?"), said("Yes.")], scorer_with(flags=True))
    assert "Any dark thoughts? “Yes.”" in text_of(page, "#flag")
    assert "at least 30 words" in text_of(page, "#outcome")


def test_a_flag_cut_in_mid_sentence_quotes_its_lead_in(page_of, scorer_with):
    text = " ".join(f"thing{number}" for number in range(70))
    page = page_of([said(text)], scorer_with(flags=True))
    assert "thing32 " in text_of(page, "#flag li:nth-child(2)")
    assert transcript_of(page) == [text]


def test_insufficient_results_give_their_reason_and_no_numbers(page_of, scorer_with, turns):
    french = (
        "Je me sens très fatigué depuis plusieurs semaines et je ne dors presque plus la nuit, "
        "alors je reste chez moi toute la journée sans voir personne et sans rien faire du tout."
    )
    pages = {
        "too little was said": page_of("Fine, thanks."),
        "not in English": page_of(french),
        "too little about mood": page_of(
            turns, scorer_with(relevance=RelevanceSpec(look_above=0, topic_floor=2))
        ),
    }
    for reason, page in pages.items():
        assert reason in text_of(page, "#outcome")
        assert "not a negative screen" in text_of(page, "#outcome")
        assert not page.select("#chance, #phq, #evidence, #course, #research")
        assert transcript_of(page)
    assert pages["not in English"].select("#unchecked")
    assert not pages["not in English"].select("#no-flag")


@pytest.mark.parametrize("model", ["response-only", "jlpc", "similarity-mv", "kcg-mv"])
def test_highlights_are_the_results_evidence(page_of, turns, model):
    evidence, page = heedful.Scorer(model).score(turns, explain=True).evidence, page_of(turns, model)
    assert len(page.select(".turns mark")) == len(page.select("#evidence li")) == len(evidence) > 0
    for item, row in zip(evidence, page.select("#evidence li"), strict=True):
        mark = page.select_one(f"#turn-{item.turn + 1} mark")
        assert mark.get_text().rstrip(".") == turns[item.turn]["text"][item.start : item.end]
        assert mark["class"] == ["raised" if item.weight > 0 else "lowered"]
        assert mark.find_previous_sibling()["id"] == row.a["href"][1:]
        assert ("▲" if item.weight > 0 else "▼") in row.a.get_text()
        assert f"{abs(item.weight):.2f}" in row.get_text()


def test_an_answer_across_a_backchannel_is_one_quote(page_of, turns):
    split = [turns[6], said("I have been feeling,"), asked("Mm."), turns[7]]
    page = page_of(split)
    assert len(page.select("#evidence li")) == 1
    assert f"I have been feeling, {turns[7]['text']}" in text_of(page, "#evidence li")
    assert len(page.select(".turns mark")) == 2


def test_markup_stays_text(page_of, scorer_with, turns, markup):
    marked = [turn | {"text": f"{turn['text']} {markup} end"} for turn in turns]
    page = page_of(
        marked, scorer_with(flags=True, name=markup, arch=markup, english_only=False), title=markup
    )
    assert page.select("#flag") and page.select("#evidence") and page.select("#categories")
    assert not page.select("script, img, [onerror], [href='#x']")
    assert transcript_of(page) == [turn["text"] for turn in marked]
    assert markup in text_of(page, "header")


def test_the_page_refers_only_to_itself(page_of, scorer_with, turns):
    page = page_of(turns, scorer_with(flags=True))
    ids = [element["id"] for element in page.select("[id]")]
    assert len(set(ids)) == len(ids)
    assert {link["href"] for link in page.select("[href]")} <= {f"#{id}" for id in ids}
    assert not page.select("[src], script, link, iframe")
    assert not any(text in str(page) for text in ("://", "url(", "@import"))
    assert "default-src 'none'" in page.select_one("[http-equiv=Content-Security-Policy]")["content"]


def test_one_speaker(page_of, turns):
    text = " ".join(turn["text"] for turn in turns[1::2])
    page = page_of(text, single_speaker=True)
    assert transcript_of(page) == [text]
    assert len(page.select(".turns mark")) > 1
    assert page.select("#course") and page.select(".graph.answers")
    assert not page.select("#categories, .graph.questions, .asked")


def test_a_thousand_turns(page_of, turns):
    page = page_of((turns * 36)[:1000])
    assert len(transcript_of(page)) == 1000
    assert len(page.select("#course .step")) < 80
    assert "24 of 500 passages" in text_of(page, "#similarity")


def test_inferred_roles_are_pointed_out(page_of, example):
    text = example.read_text("utf-8").replace("Interviewer:", "Ada:").replace("Participant:", "Bo:")
    assert "“Bo”" in text_of(page_of(text), "#roles")
    assert not page_of(text, participant="Bo").select("#roles")


def test_turns_keep_their_numbers_and_times(page_of):
    page = page_of([{"role": "system", "content": "Be kind."}, said("Hello.") | {"start": 75.5, "end": 77}])
    assert text_of(page, ".turns") == "2 Participant 1:15Hello."


def test_the_title_is_the_id_or_the_files_name(page_of, example, turns):
    assert page_of(example).title.string == "Depression screening report: interview.txt"
    assert page_of({"id": "p-17", "turns": turns}).title.string.endswith("p-17")


def test_a_page_can_always_be_saved_as_utf8(turns):
    assert b"caf?" in heedful.report(turns, heedful.Scorer("jlpc"), title="caf\udce9").encode()


def test_a_chance_never_claims_certainty():
    assert [chance(p) for p in (0, 0.004, 0.5, 0.996, 1)] == ["under 1%"] * 2 + ["50%"] + ["over 99%"] * 2


def test_a_model_name_for_a_scorer_is_a_clear_error(turns):
    with pytest.raises(heedful.HeedfulError, match="takes a Scorer"):
        heedful.report(turns, heedful_zoo.names()[0])


def test_scoring_imports_nothing_of_the_report_and_the_report_no_extra():
    script = (
        "import sys, heedful; heedful.score('I feel fine.');"
        "assert not {'jinja2', 'markupsafe', 'heedful.reporting.page'} & set(sys.modules);"
        "heedful.report('I feel fine.'); assert callable(heedful.report);"
        "assert not {'torch', 'matplotlib', 'sklearn', 'scipy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
