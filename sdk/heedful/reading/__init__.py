"""Files, text and lists in; transcripts out.

A reader in `formats` only turns its layout into utterances. `assemble` settles roles, cleans and merges.

    files → streams → texts → documents (text), grouping (tables), values and json_lines (JSON)

Start-up time counts, so a reader is imported where it is chosen.
"""

from heedful.reading.corpus import check_labels, role_named
from heedful.reading.entry import Entry
from heedful.reading.files import entries, files_in, read_rows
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
