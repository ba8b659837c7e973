"""Errors that a user can act on. Each message gives the cause and the cure."""


class AskonceError(Exception):
    """The base of every error that is shown without a traceback."""


class StoreError(AskonceError):
    """The database cannot be opened, read or written."""


class ModelError(AskonceError):
    """The sentence encoder cannot be downloaded, converted or loaded."""


class SettingsError(AskonceError):
    """A setting has a value that cannot be used."""


class EntryError(AskonceError):
    """An entry cannot be stored as given."""


class NothingToIndexError(EntryError):
    def __init__(self, text: str) -> None:
        super().__init__(f"The question {text!r} has no word to search by. Write it out in words.")
        self.text = text


class NotUnicodeError(EntryError):
    def __init__(self) -> None:
        super().__init__("The text is not valid Unicode. Check the encoding of the terminal or the file.")


class EmptyAnswerError(EntryError):
    def __init__(self) -> None:
        super().__init__("The answer is empty. Give it some text or a file.")


class TooLongError(EntryError):
    def __init__(self, field: str, limit: int) -> None:
        unit = "characters" if field in ("question", "answer", "category") else "items"
        super().__init__(
            f"The limit for an entry's {field.replace('_', '-')} is {limit:,} {unit}. Shorten or split it."
        )
        self.field = field
        self.limit = limit


class DuplicateError(EntryError):
    def __init__(self, text: str, entry_id: int) -> None:
        super().__init__(f"Entry {entry_id} already answers {text!r}. Edit that entry instead.")
        self.text = text
        self.entry_id = entry_id


class ChangedSinceError(AskonceError):
    def __init__(self, entry_id: int) -> None:
        super().__init__(
            f"Entry {entry_id} has changed since the undo, and a redo would overwrite it. Edit it instead."
        )
        self.entry_id = entry_id


class EditedMeanwhileError(AskonceError):
    def __init__(self, entry_id: int) -> None:
        super().__init__(f"Someone else has changed entry {entry_id} meanwhile. Look at it again before you save.")
        self.entry_id = entry_id


class NoSuchEntryError(AskonceError):
    def __init__(self, entry_id: int) -> None:
        super().__init__(f"There is no entry {entry_id} in this collection. List the entries to see their ids.")
        self.entry_id = entry_id
