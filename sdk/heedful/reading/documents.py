"""One interview's text to a transcript, by whichever reader its content calls for."""

from collections.abc import Callable

from heedful.reading import limits
from heedful.reading.assemble import assemble
from heedful.reading.cleaning import without_invisibles
from heedful.reading.layouts import SNIFFED, Layout, marked_layout, with_line_feeds
from heedful.reading.utterance import Options, Utterance
from heedful_runtime.errors import InputError
from heedful_runtime.patterns import pattern
from heedful_runtime.transcript import Transcript

_JSON_FIELD = pattern(r"""[{,]\s{0,40}["']\w{1,30}["'] ?: ?["'\[{\d]""")


def _reader_for(layout: Layout | None) -> Callable[[str, Options], list[Utterance]]:
    if layout == "captions":
        from heedful.reading.formats.captions import read_captions

        return read_captions
    if layout in ("chat", "textgrid"):
        from heedful.reading.formats.linguistics import read_chat, read_textgrid

        return read_chat if layout == "chat" else read_textgrid
    from heedful.reading.formats.text import read_text

    return read_text


def text_utterances(text: str, options: Options) -> list[Utterance]:
    text = with_line_feeds(text)
    layout = marked_layout(text)
    if layout != "textgrid":  # which is mostly numbers
        limits.check_length([text])
    utterances = _reader_for(layout)(without_invisibles(text), options)
    if len(utterances) == 1 and len(_JSON_FIELD.findall(text[:SNIFFED])) > 2:
        raise InputError("This looks like JSON with other text around it. Keep only the JSON.")
    return utterances


def from_text(text: str, options: Options, id: str | None = None) -> Transcript:
    return assemble(text_utterances(text, options), options, id)
