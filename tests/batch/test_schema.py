import json
from pathlib import Path

import jsonschema
import pytest

from heedful import Result

SCHEMA = json.loads((Path(__file__).parents[2] / "docs/result.schema.json").read_text())


def test_the_published_schema_is_current():
    update = "import heedful, json; print(json.dumps(heedful.Result.model_json_schema(), indent=2))"
    assert Result.model_json_schema() == SCHEMA, f"Run: python -c '{update}' > docs/result.schema.json"


def test_rows_follow_the_schema(rows, corpus):
    scored, too_short = rows(corpus(1), "-", input="Participant: Fine.")
    jsonschema.validate(scored, SCHEMA)
    jsonschema.validate(too_short, SCHEMA)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(scored | {"outcome": "depressed"}, SCHEMA)
