"""What a file is split into, so that each interview can be parsed later and maybe elsewhere."""

from collections.abc import Callable
from typing import Any

from heedful.reading.remembering import remembering
from heedful.reading.utterance import Options
from heedful_runtime.transcript import Transcript


class Entry:
    """One interview, not yet parsed. `place` is its line or ordinal in a file of several."""

    def __init__(
        self,
        id: str | None,
        place: int | None,
        parse: Callable[[Any, Options, str | None], Transcript],
        content: Any,
        options: Options,
    ) -> None:
        self.id, self.place = id, place
        self._parse, self._content, self._options = parse, content, options

    @remembering()
    def load(self) -> Transcript:
        """Parse it, or raise its HeedfulError."""
        return self._parse(self._content, self._options, self.id)
