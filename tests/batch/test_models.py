from typer.testing import CliRunner

from heedful_cli import app


def test_an_unknown_model_is_wrong_usage_as_it_is_for_score(score, text_file):
    listed = CliRunner().invoke(app, ["models", "NOSUCH"])
    scored = score(text_file("a.txt"), "--model", "NOSUCH")
    assert (listed.exit_code, scored.exit_code) == (2, 2)
    assert "Unknown model 'NOSUCH'" in listed.stderr
    assert not listed.stdout
