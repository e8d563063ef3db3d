"""No head is shipped unless the saved bundle, through the real Scorer, gives torch's probabilities."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from heedful import Scorer
from heedful_export.training.head_fitting import FittedHead
from heedful_export.training.references import reference_inputs
from heedful_runtime.bundle import Bundle
from heedful_runtime.calibration import probability_of
from heedful_runtime.errors import ModelError
from heedful_runtime.head_inputs import WINDOW
from heedful_runtime.manifest import Calibration, Lengths
from heedful_runtime.transcript import Transcript

TOLERANCE = 1e-4


def check_parity(bundle: Bundle, head: FittedHead, transcripts: Sequence[Transcript] = ()) -> float:
    """Compare on `transcripts` and on invented ones, short and long. Returns the largest difference."""
    invented = reference_inputs()
    several_windows = (invented[0] + invented[1]) * (WINDOW // 2)
    cases = [*transcripts, *(Transcript(turns=turns) for turns in (*invented, several_windows))]
    # Without the gates or a flat calibration, which could each hide a difference.
    opened = bundle.changed(lengths=Lengths(minimum=1), english_only=False, calibration=Calibration())
    with TemporaryDirectory() as folder:
        opened.save(Path(folder) / "bundle")
        scorer = Scorer(Path(folder) / "bundle")
    differences = []
    for case in cases:
        result, features = scorer.score(case), scorer.pipeline.features(case.turns)
        if features and result.probability is not None:
            wanted = probability_of(float(head.scores([features])[0]), Calibration(), result.prevalence)
            differences.append(abs(result.probability - wanted))
    if not differences or not all(difference <= TOLERANCE for difference in differences):
        raise ModelError(
            "The exported model does not give the trained one's probabilities, so it was not written. "
            "Upgrade torch and onnxruntime, and train again."
        )
    return max(differences)
