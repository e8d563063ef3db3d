"""The text of a Word document as it reads with tracked changes accepted."""

import io
import zipfile
import zlib
from xml.parsers import expat

from heedful.reading import limits
from heedful_runtime.errors import InputError
from heedful_runtime.patterns import pattern

_BODY = pattern(r"word/document\d*\.xml")
_UNREAD = frozenset(["del", "moveFrom", "Fallback", "pPr"])
_CHARACTERS = {"br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}
_DAMAGE = (zipfile.BadZipFile, zlib.error, expat.ExpatError, EOFError, OSError, RuntimeError, LookupError)


class _Body:
    """Paragraphs become lines, and a table's rows become lines of tab-separated cells."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self._open: list[str] = []
        self._unread = 0
        self._cells = 0

    def start(self, name: str, attributes: object) -> None:
        name = name.rpartition(":")[2]
        self._open.append(name)
        if len(self._open) > limits.MAX_DEPTH:
            raise limits.too_deep()
        self._unread += name in _UNREAD
        self._cells += name == "tc"
        if name in _CHARACTERS and not self._unread:
            self.parts.append(" " if self._cells and name != "noBreakHyphen" else _CHARACTERS[name])

    def end(self, name: str) -> None:
        name = self._open.pop()
        self._unread -= name in _UNREAD
        self._cells -= name == "tc"
        if name in ("p", "tr", "tc") and not self._unread:
            self.parts.append(" " if self._cells else "\t" if name == "tc" else "\n")

    def text(self, text: str) -> None:
        if self._open[-1] == "t" and not self._unread:
            self.parts.append(text)


def _refuse_doctype(*declaration: object) -> None:
    raise expat.ExpatError


def docx_text(data: bytes) -> str:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _text_of(archive)
    except InputError:
        raise
    except (*_DAMAGE, ValueError):
        pass
    raise InputError("The Word document is damaged or cut short. Save it again, as .docx or as text.")


def _text_of(archive: zipfile.ZipFile) -> str:
    part = next((item for item in archive.infolist() if _BODY.fullmatch(item.filename)), None)
    if part is None or part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(
            "This is a spreadsheet or an archive, not a Word document. Save it as CSV, or unpack it."
        )
    limits.check(part.file_size, limits.MAX_BYTES, "bytes unpacked")
    body = _Body()
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartDoctypeDeclHandler = _refuse_doctype
    parser.StartElementHandler, parser.EndElementHandler = body.start, body.end
    parser.CharacterDataHandler = body.text
    with archive.open(part) as document:
        parser.Parse(document.read(part.file_size), True)
    return "".join(body.parts)
