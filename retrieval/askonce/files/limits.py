"""How large a file may be. The limits on an entry's text are in entry.py."""

MAX_BYTES = 100_000_000
MAX_UNPACKED = (
    300_000_000  # bytes inside a workbook or a zip; characters once YAML aliases or shared cells are expanded
)
MAX_ROWS = 500_000
MAX_CELLS = 10_000_000  # of a sheet, empty ones included: the reader allocates the whole rectangle
MAX_DEPTH = 50
MAX_MARKED_UP = 200_000  # characters of one answer before its HTML or Markdown is read
MAX_FILES = 10_000  # in a folder or a zip, at any depth
MAX_PICTURE = 10_000_000  # bytes; Telegram's limit for a photo
MAX_PICTURES = 100_000_000  # bytes of all the pictures of one import
MAX_MEMORY = 1_500_000_000  # bytes for the process that opens a workbook, a Word file or reStructuredText
MAX_SECONDS = 300  # for that process, and for the files of a zip
MAX_DOCUMENT = 5_000_000  # characters of Markdown, HTML or text, less the pictures in it
MAX_RST = 2_000_000  # characters; docutils is slow
MAX_WORD_XML = 30_000_000  # bytes inside a Word file, less the pictures
MAX_ELEMENTS = 300_000  # of HTML, or lines of another document
MAX_HTML_DEPTH = 200
