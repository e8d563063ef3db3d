"""Trains and tests one architecture on one split. This is the only part of evaluation that needs torch."""

from collections.abc import Mapping, Sequence
from typing import Any

from heedful_export.analyses import Run
from heedful_export.corpus import check_trainable, rows_of, smaller_class
from heedful_export.evaluation.predictions import Prediction, ungated_score
from heedful_export.evaluation.protocols import Protocol
from heedful_export.evaluation.protocols.base import FINE_TUNED
from heedful_export.evaluation.splits import Split, tested
from heedful_export.training import Cache, Options, fit_run
from heedful_export.training.samples import pipeline_of
from heedful_runtime.errors import InputError
from heedful_runtime.transcript import Interview


class Runner:
    """One cache serves every fold and architecture, so a frozen encoder reads each passage once."""

    def __init__(self, protocol: Protocol, archs: Sequence[str]) -> None:
        """Finds faults in the options, the splits and the encoders before any training."""
        self._protocol = protocol
        self.options = {arch: Options(**protocol.options(arch)) for arch in archs}
        for split in protocol.splits:
            try:
                check_trainable(rows_of(protocol.interviews, split.train))
            except InputError as error:
                raise InputError(f"A split's training part is too small. {error}") from None
        if not smaller_class(tested(protocol.interviews, protocol.splits)):
            raise InputError("The test split has only one class. Add people of the other class to it.")
        self.cache = Cache()
        for options in self.options.values():
            if options.choice.kind == "hugging face":
                self.cache.encoded(options.choice, (), options.whole_vocabulary)

    def __call__(self, arch: str, split: Split, changes: Mapping[str, Any]) -> Run:
        interviews, options = self._protocol.interviews, self.options[arch]
        settings = options.settings | changes.get("settings", {})
        options = options.changed(**{"seed": split.seed, **changes, "settings": settings})
        validation = [] if split.validation is None else rows_of(interviews, split.validation)
        fitted = fit_run(rows_of(interviews, split.train), options, validation, self.cache)
        pipeline, test = pipeline_of(fitted.bundle), rows_of(interviews, split.test)
        # A fine-tuned encoder's vectors serve no other run.
        memo = self.cache.memo if arch != FINE_TUNED else {}

        def predicted(interview: Interview) -> Prediction:
            raw = ungated_score(pipeline, interview.turns, memo)
            return self._protocol.unread if raw is None else Prediction.of(raw, pipeline.manifest.calibration)

        return Run(
            fitted.bundle,
            test,
            list(map(predicted, test)),
            fitted.model.head.curve,
            list(map(predicted, validation)),
        )
