"""How large a file may be. The limits on an entry's text are in entry.py."""

MAX_BYTES = 100_000_000
MAX_UNPACKED = 300_000_000  # bytes inside a workbook; characters once YAML aliases or shared cells are expanded
MAX_ROWS = 500_000
MAX_CELLS = 10_000_000  # of a sheet, empty ones included: the reader allocates the whole rectangle
MAX_DEPTH = 50
