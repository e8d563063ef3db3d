"""A result as a FHIR R4 RiskAssessment, for a health record."""

from typing import Any

from heedful_runtime.errors import InputError, InputTypeError
from heedful_runtime.patterns import pattern
from heedful_runtime.result import Result

# Heedful's own codes. Stored resources depend on this name and on the codes, so neither may change.
CODE_SYSTEM = "urn:uuid:3664bbb3-e753-475d-bb6d-ea262e9e333d"
_DISPLAY = {
    "transcript-screen": "Heedful automated depression screen of an interview transcript",
    "questionnaire-10-or-more": "Depression questionnaire (PHQ) score of 10 or more",
    "elevated": "Elevated",
    "not_elevated": "Not elevated",
    "indeterminate": "Indeterminate",
    "insufficient": "No score",
    "too_short": "The participant said too little",
    "off_topic": "Nothing that the participant said bears on mood or daily life",
    "not_english": "The participant's words do not read as English",
    "self_harm": "Possible disclosure of thoughts of self-harm",
    "self_harm_unchecked": "The self-harm screen could not read some or all of the text",
}
_MADE_BY_AI = {
    "system": "http://terminology.hl7.org/CodeSystem/v3-ObservationValue",
    "code": "AIAST",
    "display": "Artificial Intelligence asserted",
}
_REFERENCE = pattern(
    r"(https?://[!-~]+/)?(Patient|Group)/[A-Za-z0-9.-]{1,64}(/_history/[A-Za-z0-9.-]{1,64})?"
    r"|urn:uuid:[0-9a-f-]{36}"
)


def to_fhir(result: Result, subject: str | None = None, *, id: str | None = None) -> dict[str, Any]:
    """A RiskAssessment, ready for `json.dumps`. It holds none of the transcript's words.

    `subject` is a reference such as "Patient/123". `id` is the interview's; it identifies the assessment
    and, without `subject`, the person too.
    """
    if not isinstance(result, Result):
        raise InputTypeError(
            f"to_fhir takes a Result, not {type(result).__name__}. Score the interview first."
        )
    if id is not None and not (isinstance(id, str) and id.strip()):
        raise InputError("id must be text that is not blank.")
    if subject is None and id is None:
        raise InputError(
            "A RiskAssessment needs a person. Give subject='Patient/123', or the interview's id=."
        )
    codes = [*result.flags, result.outcome, *([result.reason] if result.reason else [])]
    resource = {
        "resourceType": "RiskAssessment",
        "meta": {"security": [dict(_MADE_BY_AI)], "tag": [_coding(code) for code in codes]},
        "contained": [_device(result)],
        "identifier": id and [{"value": id}],
        "status": "preliminary",
        "method": _concept("transcript-screen"),
        "subject": {"identifier": {"value": id}} if subject is None else {"reference": checked(subject)},
        "performer": {"reference": "#model", "display": f"Heedful, model {result.model.name}"},
        "prediction": _predictions(result),
        "note": [{"text": text} for text in _notes(result)],
    }
    return {name: value for name, value in resource.items() if value}  # FHIR forbids nulls and empty lists


def failure_to_fhir(id: str, message: str) -> dict[str, Any]:
    """An input that could not be read is nobody's assessment, so it is an OperationOutcome."""
    issue = {"severity": "error", "code": "processing", "details": {"text": message}, "diagnostics": id}
    return {"resourceType": "OperationOutcome", "issue": [issue]}


def checked(subject: str) -> str:
    if not (isinstance(subject, str) and _REFERENCE.fullmatch(subject)):
        raise InputError("The subject must be a FHIR reference to a Patient or Group, such as Patient/123.")
    return subject


def _coding(code: str) -> dict[str, str]:
    return {"system": CODE_SYSTEM, "code": code, "display": _DISPLAY[code]}


def _concept(code: str) -> dict[str, Any]:
    return {"coding": [_coding(code)], "text": _DISPLAY[code]}


def _device(result: Result) -> dict[str, Any]:
    return {
        "resourceType": "Device",
        "id": "model",
        "deviceName": [
            {"name": "Heedful", "type": "user-friendly-name"},
            {"name": result.model.name, "type": "model-name"},
        ],
        "version": [{"value": result.model.hash}],
    }


def _predictions(result: Result) -> list[dict[str, Any]]:
    if result.probability is None:
        return []
    return [
        {
            "outcome": _concept("questionnaire-10-or-more"),
            # A screen is never certain, so rounding must not reach 0 or 100.
            "probabilityDecimal": min(max(round(100 * result.probability, 2), 0.01), 99.99),
            "qualitativeRisk": _concept(result.outcome),
            "rationale": "The probability is a percentage, from 0 to 100. It assumes that "
            f"{100 * result.prevalence:g}% of the people screened would score 10 or more.",
        }
    ]


def _notes(result: Result) -> list[str]:
    notes = [
        f"FLAG {flag}: {_DISPLAY[flag]}. A clinician should read the interview." for flag in result.flags
    ]
    if result.reason:
        notes.append(f"No score ({result.reason}): {_DISPLAY[result.reason]}.")
    if phq := result.phq:
        notes.append(
            f"Estimated {phq.scale} score {phq.score:g} ({phq.coverage:.0%} interval {phq.low:g} to "
            f"{phq.high:g}). This is a model's estimate: no questionnaire was given."
        )
    return [*notes, "An automated screen is not a diagnosis. The absence of a flag rules nothing out."]
