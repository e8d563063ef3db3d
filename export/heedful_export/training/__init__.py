"""From labelled interviews to a bundle."""

from heedful_export.corpus import derive_lengths
from heedful_export.heads import ARCHITECTURES, Settings, settings_for
from heedful_export.training.fine_tuning import Tunable, fine_tune
from heedful_export.training.head_fitting import FittedHead, fit_head

__all__ = [
    "ARCHITECTURES",
    "FittedHead",
    "Settings",
    "Tunable",
    "derive_lengths",
    "fine_tune",
    "fit_head",
    "settings_for",
]
