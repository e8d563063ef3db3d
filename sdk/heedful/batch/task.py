"""The work on one input, which is the same in this process, in a pool and on a cluster."""

import hashlib
import json
from dataclasses import dataclass, replace

from heedful.batch.formats import Format
from heedful.batch.rows import Item, Row, Scored, printable
from heedful.scorer import Scorer
from heedful_runtime.errors import HeedfulError, ModelError
from heedful_runtime.transcript import Transcript

FINGERPRINT_BYTES = 8
UNREADABLE = b"\xff" * FINGERPRINT_BYTES
UNKNOWN = bytes(FINGERPRINT_BYTES)  # reading ended in a fault that may not happen again


@dataclass(frozen=True)
class Task:
    scorer: Scorer
    format: Format
    explain: bool

    def __call__(self, item: Item) -> Row:
        """Whatever an input causes, it costs one row."""
        if isinstance(item.content, str):
            return self.failed(item, item.content, UNREADABLE)
        fingerprint = None
        try:
            transcript = item.content.load()
            fingerprint = _fingerprint(transcript)
            row = Row(item.id, fingerprint, inferred=transcript.roles_from == "inferred")
            return self._scored(row, transcript) if item.score else row
        except ModelError:
            raise
        except Exception as error:
            unread = UNREADABLE if isinstance(error, HeedfulError) else UNKNOWN
            return self.failed(item, explained(error), fingerprint or unread)

    def failed(self, item: Item, message: str, fingerprint: bytes = UNKNOWN) -> Row:
        message = printable(message)
        return Row(item.id, fingerprint, self.format.failure(item.id, message).encode(), error=message)

    def _scored(self, row: Row, transcript: Transcript) -> Row:
        result = self.scorer.score(transcript, explain=self.explain)
        line = self.format.success(row.id, Scored(result, transcript.participant, row.inferred))
        return replace(row, line=line.encode(), status=result.outcome, flags=result.flags)


def explained(error: Exception) -> str:
    """A message for an error row. An unforeseen error's own message might quote the transcript."""
    if isinstance(error, HeedfulError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"Cannot read it: {error.strerror}. Check the path and its permissions."
    return f"Heedful failed on this input ({type(error).__name__}). Please report this fault."


def _fingerprint(transcript: Transcript) -> bytes:
    said = json.dumps([(turn.role, turn.text) for turn in transcript.turns])
    return hashlib.sha256(said.encode()).digest()[:FINGERPRINT_BYTES]
