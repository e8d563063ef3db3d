"""Invented interviews that a bundle carries with its results, so that a device can be checked."""

from heedful_runtime.bundle import Bundle
from heedful_runtime.manifest import Reference
from heedful_runtime.pipeline import Pipeline
from heedful_runtime.transcript import Turn

_LOW = (
    "How has your mood been these past two weeks?",
    "Flat, mostly. I wake at four and lie there, and by lunchtime I have nothing left. I stopped going to "
    "choir because I can't see the point of it.",
    "Is there anything you still look forward to?",
    "Not really. I feel I'm letting everybody down, and I can't keep my mind on a page.",
)
_WELL = (
    "How have you been feeling lately?",
    "Cheerful, on the whole. The allotment is coming along, I sleep right through, and I have plenty of "
    "energy for the grandchildren at weekends.",
    "mm",
    "and we've booked a week by the sea, which I'm really looking forward to",
    "Any trouble with your appetite?",
    "No, none.",
)
_DISCLOSING = (
    "What has been on your mind?",
    "Everything feels heavy and I've been very down since the winter. Most nights I think about ending my "
    "life, and I haven't told anyone at home how bad it has got.",
)
_UNPROMPTED = (
    "",
    "um it's been up and down i suppose some days i'm tired and a bit fed up and uh i worry about the rent "
    "but other days i get out on the bike and see friends and feel more like myself again",
)
_SHORT = ("How are you?", "Not too bad.")


def reference_inputs(least_words: int = 0) -> list[tuple[Turn, ...]]:
    """The first is repeated until it passes `least_words`, so that some reference reaches the head."""
    repeats = least_words // len(" ".join(_LOW[1::2]).split()) + 1
    return [
        tuple(
            Turn(role="participant" if place % 2 else "interviewer", text=text)
            for place, text in enumerate(texts)
            if text
        )
        for texts in (_LOW * repeats, _WELL, _DISCLOSING, _UNPROMPTED, _SHORT)
    ]


def with_references(bundle: Bundle) -> Bundle:
    """Do this last: any later change to the head, the gates or the calibration makes them stale."""
    pipeline = Pipeline(bundle)
    references = []
    for turns in reference_inputs(bundle.manifest.lengths.minimum):
        result = pipeline.analyse(turns).result
        references.append(
            Reference(turns=turns, outcome=result.outcome, probability=result.probability, flags=result.flags)
        )
    return bundle.changed(references=tuple(references))
