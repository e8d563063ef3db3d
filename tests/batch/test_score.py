import csv
import io
import json
import os
from pathlib import Path

import pytest

import heedful

HOSTILE_IDS = [
    "=1+1",
    "'=1+1",
    "+a",
    "-2",
    "@x",
    " =a",
    "a;=b",
    "\x1b[2J",
    "\x9b2J",
    "a\nb",
    "a\\nb",
    "[red]x",
    "\u202ex",
]


def test_a_row_is_the_id_and_the_result(rows, corpus):
    expected = [{"id": t.id} | heedful.score(t).model_dump(mode="json") for t in heedful.read_many(corpus(3))]
    assert rows("corpus.jsonl") == expected
    assert all(row["probability"] is not None for row in expected)


def test_folders_are_sorted_and_paths_keep_their_spelling(rows, text_file):
    for name in ["in/b.txt", "in/a/z.txt", "in/.hidden.txt", "in/~$lock.docx", "one.txt"]:
        text_file(name)
    ids = [row["id"].replace(os.sep, "/") for row in rows("./one.txt", "./in")]
    assert ids == ["./one.txt", "./in/a/z.txt", "./in/b.txt"]


def test_standard_input(rows, corpus, text_file):
    assert rows("-", input=Path(corpus(3)).read_bytes()) == rows("corpus.jsonl")
    assert rows("-", input=Path(text_file("a.txt")).read_bytes()) == [rows("a.txt")[0] | {"id": "-"}]


def test_ids_are_distinct(rows, corpus, text_file):
    corpus(ids=["a", "a", "b"])
    found = rows("corpus.jsonl", "corpus.jsonl", text_file("t.txt"), "t.txt")
    assert [row["id"] for row in found] == [
        *("a", "a@corpus.jsonl:2", "b"),
        *("a@corpus.jsonl:1", "a@corpus.jsonl:2#5", "b@corpus.jsonl:3"),
        *("t.txt", "t.txt#8"),
    ]


def test_each_bad_input_costs_one_row(score, corpus):
    good = Path(corpus(2)).read_text().splitlines()
    Path("corpus.jsonl").write_text(f'{good[0]}\n{{"turns": [secret\n{good[1]}\n')
    Path("empty").mkdir()
    Path("blank.txt").touch()
    done = score("missing.txt", "corpus.jsonl", "empty", "blank.txt", "--format", "jsonl")
    found = [json.loads(line) for line in done.stdout.splitlines()]
    assert [row["id"] for row in found] == ["missing.txt", "p0", "corpus.jsonl:2", "p1", "empty", "blank.txt"]
    assert [set(row) == {"id", "error"} for row in found] == [True, False, True, False, True, True]
    assert done.exit_code == 1
    assert "4 failed" in done.stderr
    assert "secret" not in done.output


def test_an_unforeseen_fault_costs_one_row_and_leaks_nothing(score, corpus, scoring):
    scoring(lambda result, transcript: {}[transcript.turns[1].text] if transcript.id == "p1" else result)
    done = score(corpus(3), "--format", "jsonl")
    assert ["KeyError" in line for line in done.stdout.splitlines()] == [False, True, False]
    assert done.exit_code == 1
    assert "sleeping" not in done.output


def test_insufficient_is_not_a_failure(score):
    done = score("-", input="Participant: Fine.")
    assert done.exit_code == 0
    assert "too_short" in done.stdout


def test_options_reach_the_scorer(rows, text_file):
    Path(text_file("a.txt")).write_text(
        Path("a.txt").read_text().replace("interviewer", "Ann").replace("participant", "Bo")
    )
    [row] = rows("a.txt", "--model", "permissive", "--prevalence", "0.1", "--participant", "Ann")
    assert (row["model"]["name"], row["prevalence"], row["words"]) == ("permissive", 0.1, 24)
    whisper = str(Path(__file__).parents[1] / "fixtures/formats/whisper.json")
    assert "error" in rows(whisper)[0]
    assert rows(whisper, "--single-speaker")[0]["words"] > 200


def test_explain_reaches_the_scorer(rows, corpus, monkeypatch, result):
    asked = []
    monkeypatch.setattr(heedful.Scorer, "score", lambda self, _, explain: asked.append(explain) or result)
    rows(corpus(1))
    rows(corpus(1), "--explain")
    assert asked == [False, True]


@pytest.mark.parametrize(
    "options",
    [
        "--format xml",
        "--jobs 0",
        "--model nonesuch",
        "--prevalence 25",
        "--prevalence nan",
        "--resume",
        "--resume --overwrite -o out.jsonl",
        "--resume --format table -o out.jsonl",
        "--subject Patient/1",
        "--format fhir --subject 123",
        "--participant Bo --single-speaker",
        "--jobs 2 --scheduler tcp://127.0.0.1:1",
        "- -",
    ],
)
def test_wrong_usage_exits_2_and_writes_nothing(score, corpus, options):
    done = score(corpus(1), *options.split())
    assert (done.exit_code, done.stdout) == (2, "")
    assert [path.name for path in Path().iterdir()] == ["corpus.jsonl"]


def test_csv_carries_the_same_values(score, rows, corpus):
    cells = list(csv.DictReader(io.StringIO(score(corpus(1), "missing", "--format", "csv").stdout)))
    row, failure = rows("corpus.jsonl", "missing")
    assert (cells[0]["id"], cells[0]["outcome"], cells[0]["error"]) == ("p0", row["outcome"], "")
    assert float(cells[0]["probability"]) == row["probability"]
    assert float(cells[0]["phq_high"]) == row["phq"]["high"]
    assert json.loads(cells[0]["evidence"]) == row["evidence"]
    assert (cells[1]["outcome"], cells[1]["error"]) == ("", failure["error"])


def test_csv_cells_are_never_formulas(score, corpus):
    printed = score(corpus(ids=HOSTILE_IDS), "--format", "csv").stdout
    ids = [row["id"] for row in csv.DictReader(io.StringIO(printed))]
    assert len(set(ids)) == len(HOSTILE_IDS) == printed.count("\n") - 1
    assert not [id for id in ids for cell in id.split(";") if cell.lstrip()[0] in "=+-@"]


@pytest.mark.parametrize("format", ["table", "jsonl", "csv", "fhir"])
def test_ids_cannot_drive_a_terminal(score, corpus, scoring, format):
    scoring(lambda result, _: result.model_copy(update={"flags": ("self_harm",)}))
    done = score(corpus(ids=HOSTILE_IDS[::-1]), "\x1b[2Jmissing", "--format", format)
    assert (done.stdout + done.stderr).replace("\n", "").isprintable()
    assert "[red]x" in done.stdout


@pytest.mark.parametrize("count", [1, 3])
@pytest.mark.parametrize("flag", ["self_harm", "self_harm_unchecked"])
def test_flags_come_before_the_outcome(score, corpus, scoring, result, count, flag):
    scoring(lambda *_: result.model_copy(update={"flags": (flag,)}))
    done = score(corpus(count))
    assert done.stdout.index(flag.removeprefix("self_harm_")) < done.stdout.index("elevated")
    assert done.stdout.count(flag) == count
    assert "71%" in done.stdout
    assert done.stdout.endswith("A screen is not a diagnosis. The absence of a flag rules nothing out.\n")
    assert done.stderr.index(f"{count} flagged {flag}") < done.stderr.index("elevated")
    assert done.exit_code == 0


def test_scoring_to_standard_output_writes_no_file(score, corpus):
    assert score(corpus(2)).exit_code == 0
    assert [path.name for path in Path().iterdir()] == ["corpus.jsonl"]
