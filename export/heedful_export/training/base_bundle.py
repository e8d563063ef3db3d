"""The bundle that a user's head goes into: the permissive one's safety screen, and the chosen encoder."""

from collections.abc import Sequence

from heedful_export.corpus import person_of
from heedful_export.corpus.common_words import common_words
from heedful_export.heads import architecture
from heedful_export.training.options import Options
from heedful_export.training.samples import Cache
from heedful_runtime.bundle import Bundle
from heedful_runtime.manifest import Manifest
from heedful_runtime.passages import exchanges_of
from heedful_runtime.pipeline import Pipeline
from heedful_runtime.transcript import Interview
from heedful_runtime.words import plain

_LANGUAGE_SAMPLE = 40
_MOST_FOREIGN = 0.1


def base_bundle(interviews: Sequence[Interview], options: Options, cache: Cache) -> Bundle:
    """Its head is a placeholder, and nothing in it depends on the labels."""
    found, choice, base = architecture(options.arch), options.choice, cache.base.manifest
    vocabulary = _vocabulary(interviews) if choice.kind == "file" else ()
    bundle = cache.encoded(choice, vocabulary, options.whole_vocabulary)
    spec = bundle.manifest.encoder
    reading = {
        "context": spec.context and options.relevance,
        # A graph compares prompts with answers, so it needs both in one space.
        "prompts_through_layers": found.reads_prompts and (spec.prompts_through_layers or bool(found.graph)),
        "whole_interview": options.read_prompts,
    }
    manifest = Manifest(
        name=options.name or options.arch,
        arch=options.arch,
        licence=options.licence,
        encoder=spec.model_copy(update=reading),
        screen=base.screen,
        head=base.head,
        relevance=bundle.manifest.relevance if options.relevance else None,
        weigh_by_words=found.encoder == "word vectors",
        join_backchannels=options.relevance,
        english_only=_is_english(interviews, cache),
    )
    return Bundle(manifest, bundle.parts)


def _vocabulary(interviews: Sequence[Interview]) -> tuple[str, ...]:
    texts = [
        [text for e in exchanges_of(i.turns, False) for text in (e.prompt, plain(e.words))]
        for i in interviews
    ]
    return tuple(common_words(texts, [person_of(interview) for interview in interviews]))


def _is_english(interviews: Sequence[Interview], cache: Cache) -> bool:
    pipeline = Pipeline(cache.base)
    sample = interviews[:: -(-len(interviews) // _LANGUAGE_SAMPLE)]
    reasons = [pipeline.tally(interview.turns, cache.memo).refusal(pipeline.manifest) for interview in sample]
    return reasons.count("not_english") <= _MOST_FOREIGN * len(sample)
