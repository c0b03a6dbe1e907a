"""Sizes beyond which input is refused. XML may nest 256 elements deep, which is libxml2's own limit."""

DOCUMENT_CHARACTERS = 20_000_000
RECORD_BYTES = 256_000_000  # one record with its markup, one line, or one workbook
ARCHIVE_DEPTH = 4  # layers of compression and archives
JSON_DEPTH = 16  # of the lists and collections around the documents
EXPANSION = 500  # unpacked bytes for each packed one ...
FREE_EXPANSION = 256_000_000  # ... beyond this many
LONGEST_GAP = 10_000  # characters between the pieces of a text that has offsets; a longer gap is closed up

LONG_RECORD = f"a record is larger than the limit of {RECORD_BYTES // 10**6} MB"
LONG_DOCUMENT = f"a document is longer than the limit of {DOCUMENT_CHARACTERS:,} characters"
