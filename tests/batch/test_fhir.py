"""Resources are validated by fhirclient, whose classes are generated from the R4 (4.0.1) specification."""

import json
from typing import get_args

import pytest
from fhirclient.models.operationoutcome import OperationOutcome
from fhirclient.models.riskassessment import RiskAssessment

from heedful import HeedfulError, to_fhir
from heedful_runtime.result import Flag, Reason


def valid(resource, kind=RiskAssessment):
    parsed = kind(resource, strict=True)
    assert parsed.as_json() == resource
    return parsed


def test_a_score_is_a_preliminary_percentage_from_a_device(result):
    resource = valid(to_fhir(result, subject="Patient/123"))
    [prediction] = resource.prediction
    assert (resource.status, resource.subject.reference) == ("preliminary", "Patient/123")
    assert (prediction.probabilityDecimal, prediction.qualitativeRisk.coding[0].code) == (71.34, "elevated")
    assert "percentage" in prediction.rationale
    assert "25%" in prediction.rationale
    assert resource.meta.security[0].code == "AIAST"
    [device] = resource.contained
    assert (device.resource_type, f"#{device.id}") == ("Device", resource.performer.reference)
    assert device.version[0].value == result.model.hash
    assert not [word for word in ("loinc", "44261", "73832", "Condition") if word in str(resource.as_json())]


@pytest.mark.parametrize("flag", get_args(Flag))
@pytest.mark.parametrize("reason", get_args(Reason))
def test_without_a_score_there_is_no_prediction_but_the_flag_is_first(result, reason, flag):
    fields = {"outcome": "insufficient", "reason": reason, "probability": None, "phq": None, "flags": (flag,)}
    resource = valid(to_fhir(result.model_copy(update=fields), id="p7"))
    assert resource.prediction is None
    assert resource.subject.identifier.value == "p7"
    assert [tag.code for tag in resource.meta.tag] == [flag, "insufficient", reason]
    assert flag in resource.note[0].text
    assert reason in resource.note[1].text


@pytest.mark.parametrize("subject", [None, "", "123", "Patient/", "Patient/a b", "Device/1", 7])
def test_a_subject_must_be_a_reference(result, subject):
    with pytest.raises(HeedfulError, match="Patient/123"):
        to_fhir(result, subject)


def test_the_command_writes_a_resource_a_line(score, corpus):
    *good, bad = map(json.loads, score(corpus(2), "missing", "--format", "fhir").stdout.splitlines())
    assert [valid(resource).subject.identifier.value for resource in good] == ["p0", "p1"]
    assert valid(bad, OperationOutcome).issue[0].diagnostics == "missing"
    assert "sleeping" not in json.dumps(good)


def test_several_interviews_under_one_subject_are_pointed_out(score, corpus):
    done = score(corpus(2), "--format", "fhir", "--subject", "Patient/9")
    assert {valid(json.loads(line)).subject.reference for line in done.stdout.splitlines()} == {"Patient/9"}
    assert "Patient/9" in done.stderr
