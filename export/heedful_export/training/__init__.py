"""From labelled interviews to a bundle. Needs the `export` extra."""

from importlib.util import find_spec

from heedful_runtime.errors import MissingExtraError

if not all(map(find_spec, ("torch", "onnx", "sklearn", "tqdm", "transformers"))):
    raise MissingExtraError.of("export", "Training")

from heedful_export.heads import ARCHITECTURES, Settings, settings_for
from heedful_export.training.fine_tuning import Tunable, fine_tune
from heedful_export.training.fitting import Run, fit, fit_run
from heedful_export.training.head_fitting import FittedHead, fit_head
from heedful_export.training.options import Options
from heedful_export.training.parity import check_parity
from heedful_export.training.prompt_search import predictive_prompts
from heedful_export.training.references import with_references
from heedful_export.training.samples import Cache
from heedful_export.training.workflow import Trained, train

__all__ = [
    "ARCHITECTURES",
    "Cache",
    "FittedHead",
    "Options",
    "Run",
    "Settings",
    "Trained",
    "Tunable",
    "check_parity",
    "fine_tune",
    "fit",
    "fit_head",
    "fit_run",
    "predictive_prompts",
    "settings_for",
    "train",
    "with_references",
]
