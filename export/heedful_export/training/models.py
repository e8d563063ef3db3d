"""One model from one set of people, with every choice that depends on labels made among them."""

from collections.abc import Sequence
from dataclasses import dataclass

from scipy.special import expit
from sklearn.metrics import log_loss

from heedful_export.corpus import check_trainable, holdout, smaller_class
from heedful_export.heads import Settings, architecture
from heedful_export.torch_setup import device, seeded
from heedful_export.training.fine_tuning import fine_tune
from heedful_export.training.head_fitting import FittedHead, fit_head
from heedful_export.training.options import Options
from heedful_export.training.prompt_search import predictive_prompts
from heedful_export.training.samples import Cache, Sample
from heedful_runtime.bundle import Bundle
from heedful_runtime.errors import InputError
from heedful_runtime.features import prompt_hash
from heedful_runtime.parts import Parts
from heedful_runtime.transcript import Interview

DENSITIES = (0.15, 0.05, 0.4)
_LEAST_PER_CLASS = 3


@dataclass(frozen=True, repr=False)
class Model:
    """An uncalibrated bundle, and its head in torch. Unlike the bundle, `removed_prompts` is corpus text."""

    bundle: Bundle
    head: FittedHead
    settings: Settings
    removed_prompts: list[str]


def fit_model(
    base: Bundle,
    interviews: Sequence[Interview],
    validation: Sequence[Interview],
    options: Options,
    cache: Cache,
) -> Model:
    settings, removed = options.head_settings, []
    if options.searches_prompts:
        removed = predictive_prompts(
            [*interviews, *validation], settings.seed, base.manifest.join_backchannels
        )
        base = base.changed(removed_prompts=tuple(sorted(map(prompt_hash, removed))))
    sample = cache.sample(base, interviews)
    if removed and smaller_class(sample.interviews) < _LEAST_PER_CLASS:
        raise InputError(
            "The prompts give the label away, and without them and their answers too little is left to "
            "train on. Add answers to questions that both classes were asked, or train with --keep-prompts."
        )
    check_trainable(sample.interviews, _LEAST_PER_CLASS)
    if architecture(options.arch).encoder == "fine-tuned":
        base, head = _fine_tuned(base, sample, options)
    else:
        head, settings = _tuned(sample, cache.sample(base, validation), options)
    return Model(head.attach(base), head, settings, removed)


def _fine_tuned(base: Bundle, sample: Sample, options: Options) -> tuple[Bundle, FittedHead]:
    from heedful_export.encoders.transformer import Transformer  # transformers takes seconds to import

    settings, parts = options.head_settings, Parts(base.parts)
    with seeded(settings.seed):
        transformer = Transformer(options.choice.source).to(device())
    head = fine_tune(transformer, sample.features, sample.targets(soft=not options.paper), settings)
    encoder = base.manifest.encoder.model_copy(update={"layers": transformer.exported(parts).layers})
    return Bundle(base.manifest.changed(encoder=encoder), parts), head


def _tuned(sample: Sample, validation: Sample, options: Options) -> tuple[FittedHead, Settings]:
    """Choose the similarity threshold and the epoch on `validation`, or else on a fifth of `sample`."""
    settings, graph = options.head_settings, architecture(options.arch).graph
    candidates = [settings]
    if graph and graph.kind == "similarity" and "density" not in options.settings:
        candidates = [settings.changed(density=density) for density in DENSITIES]

    def fitted(train: Sample, held: Sample, chosen: Settings) -> FittedHead:
        curve = (held.features, held.labels) if held.features else None
        targets = train.targets(soft=not options.paper)
        return fit_head(options.arch, train.features, targets, chosen, people=train.people, validation=curve)

    if len(candidates) == 1 and not settings.best_epoch:
        return fitted(sample, validation, settings), settings
    train, held = sample, validation
    if not validation.features:
        train, held = map(sample.select, holdout(sample.interviews, settings.seed))

    def merit(head: FittedHead) -> float:
        if settings.best_epoch:
            return max(epoch.macro_f1 or 0 for epoch in head.curve)
        return -float(log_loss(held.labels, expit(head.scores(held.features)), labels=[0, 1]))

    is_final = train is sample or settings.best_epoch  # else these are half-length trials before a refit
    steps = settings.steps if is_final else -(-settings.steps // 2)
    heads = [fitted(train, held, chosen.changed(steps=steps)) for chosen in candidates]
    best = max(range(len(heads)), key=lambda index: merit(heads[index]))
    return heads[best] if is_final else fitted(sample, validation, candidates[best]), candidates[best]
