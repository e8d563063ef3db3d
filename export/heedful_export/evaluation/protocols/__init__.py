"""How `compare` splits, trains and reports. A new protocol is a file of its own and a line in PROTOCOLS."""

from heedful_export.evaluation.protocols.base import Protocol, Request
from heedful_export.evaluation.protocols.jlpc import Jlpc
from heedful_export.evaluation.protocols.multi_view import MultiView

__all__ = ["PROTOCOLS", "Protocol", "Request"]

PROTOCOLS: dict[str, type[Protocol]] = {"cv": Protocol, "jlpc": Jlpc, "multi-view": MultiView}
