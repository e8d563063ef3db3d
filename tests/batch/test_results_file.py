import json
from pathlib import Path

import pytest

OUT = Path("out")
JOURNAL = Path(".out.heedful")


def cut_to(lines, extra=0):
    kept = b"".join(OUT.read_bytes().splitlines(keepends=True)[:lines])
    OUT.write_bytes(OUT.read_bytes()[: len(kept) + extra])
    return OUT.read_bytes()


@pytest.mark.parametrize(("name", "start"), [("a.csv", "id,"), ("a.jsonl", '{"id"'), ("a.txt", "flag")])
def test_the_name_chooses_the_format(score, corpus, name, start):
    assert score(corpus(2), "-o", name).stdout == ""
    assert Path(name).read_text().startswith(start)


def test_an_output_is_replaced_only_when_asked(score, corpus):
    OUT.write_text("precious\n" * 999)
    done = score(corpus(1), "-o", "out")
    assert done.exit_code == 2
    assert "--overwrite" in done.stderr
    assert OUT.read_text() == "precious\n" * 999
    assert score("corpus.jsonl", "-o", "out", "--overwrite").exit_code == 0
    assert json.loads(OUT.read_text())["id"] == "p0"


@pytest.mark.parametrize("paths", [["in"], ["in/a.jsonl"], ["in/a.jsonl", "in/b.jsonl"]])
@pytest.mark.parametrize("option", ["--overwrite", "--resume"])
def test_an_input_is_never_the_output(score, corpus, paths, option):
    before = Path(corpus(2, "in/a.jsonl")).read_bytes()
    corpus(2, "in/b.jsonl")
    assert score(*paths, "-o", "in/a.jsonl", option).exit_code == 2
    assert Path("in/a.jsonl").read_bytes() == before


def test_an_output_inside_the_folder_is_not_scored(score, corpus):
    corpus(3, "in/a.jsonl")
    for again in [
        ["in"],
        ["in", "--resume"],
        ["in", "--overwrite"],
        ["in/a.jsonl", "in/z.jsonl", "--resume"],
    ]:
        assert score(*again, "-o", "in/z.jsonl").exit_code == 0
        assert Path("in/z.jsonl").read_text().count("\n") == 3


@pytest.mark.parametrize("format", ["jsonl", "csv", "fhir"])
def test_resume_scores_only_what_is_missing(score, corpus, scoring, format):
    ids = ["=a", "b,\n", "c", "é"]
    arguments = ["missing", corpus(ids=ids), "-o", "out", "--format", format]
    scored = scoring(lambda result, _: result.model_copy(update={"flags": ("self_harm",)}))
    score(*arguments)
    whole, header = OUT.read_bytes(), format == "csv"
    for lines, extra in [(0, 0), (0, 5), (1, 0), (3, 30), (4, -1), (9, 0)]:
        done_before = max(cut_to(lines, extra).count(b"\n") - header - 1, 0)
        scored.clear()
        done = score(*arguments, "--resume")
        assert OUT.read_bytes() == whole
        assert len(scored) == len(ids) - done_before
        assert done.exit_code == 1  # the failure among the kept rows still counts
        assert "4 flagged self_harm" in done.stderr


def test_resume_starts_a_missing_file_and_takes_inputs_added_at_the_end(score, corpus):
    score(corpus(2), "-o", "out", "--resume")
    score(corpus(4), "-o", "out", "--resume", "--jobs", "2")
    assert OUT.read_text() == score("corpus.jsonl", "--format", "jsonl").stdout


@pytest.mark.parametrize(
    "other",
    [
        "--model permissive",
        "--prevalence 0.1",
        "--participant user",
        "--single-speaker",
        "--explain",
        "--format fhir",
    ],
)
def test_resume_refuses_other_options(score, corpus, other):
    score(corpus(3), "-o", "out")
    before = cut_to(1, 20)
    done = score("corpus.jsonl", "-o", "out", "--resume", *other.split())
    assert (done.exit_code, OUT.read_bytes()) == (2, before)
    assert other.split()[0] in done.stderr


@pytest.mark.parametrize("has_journal", [True, False])
@pytest.mark.parametrize(
    "change",
    [
        lambda lines: [lines[0].replace("tired", "fresh and rested"), *lines[1:]],
        lambda lines: [lines[0].replace("p0", "q0"), *lines[1:]],
        lambda lines: lines[1:],
        lambda lines: lines[:1],
    ],
    ids=["words", "id", "first removed", "last removed"],
)
def test_resume_refuses_changed_inputs(score, corpus, change, has_journal):
    source = Path(corpus(3))
    score(source.name, "-o", "out")
    before = cut_to(2, 20)
    source.write_text("".join(change(source.read_text().splitlines(keepends=True))))
    if not has_journal:
        JOURNAL.unlink()
    assert (score(source.name, "-o", "out", "--resume").exit_code, OUT.read_bytes()) == (2, before)


@pytest.mark.parametrize("journal_bytes", [0, 10, -20])
def test_rows_that_the_journal_lacks_are_checked_by_scoring(score, corpus, journal_bytes):
    score(corpus(4), "-o", "out")
    whole, journal = OUT.read_bytes(), JOURNAL.read_bytes()
    cut_to(3)
    JOURNAL.write_bytes(journal[:journal_bytes])
    assert score("corpus.jsonl", "-o", "out", "--resume", "--prevalence", "0.1").exit_code == 2
    assert score("corpus.jsonl", "-o", "out", "--resume").exit_code == 0
    assert (OUT.read_bytes(), JOURNAL.read_bytes()) == (whole, journal)


def test_resume_checks_the_rows_as_well_as_the_journal(score, corpus):
    score(corpus(2), "-o", "out")
    OUT.write_text(score("corpus.jsonl", "--format", "jsonl", "--model", "permissive").stdout)
    assert "another --model" in score("corpus.jsonl", "-o", "out", "--resume").stderr


@pytest.mark.parametrize("format", ["jsonl", "csv", "fhir"])
@pytest.mark.parametrize("content", [b"my notes", b"my\nnotes\n", b'{"id": "p0"}', b"[1]\n", b"\xff\n"])
def test_resume_leaves_other_files_alone(score, corpus, format, content):
    OUT.write_bytes(content)
    assert score(corpus(2), "-o", "out", "--resume", "--format", format).exit_code == 2
    assert OUT.read_bytes() == content
    assert not JOURNAL.exists()
