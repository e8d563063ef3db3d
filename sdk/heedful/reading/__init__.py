"""Files, text and lists in; transcripts out.

A reader in `formats` only turns its layout into utterances. `assemble` settles roles, cleans and merges.
"""

from heedful.reading.corpus import check_labels
from heedful.reading.entry import Entry, entries, files_in
from heedful.reading.labels import role_named
from heedful.reading.rows import read_rows
from heedful.reading.sources import Source, as_transcript, read, read_many

__all__ = [
    "Entry",
    "Source",
    "as_transcript",
    "check_labels",
    "entries",
    "files_in",
    "read",
    "read_many",
    "read_rows",
    "role_named",
]
