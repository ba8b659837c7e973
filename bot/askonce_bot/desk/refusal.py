"""Why the desk says no, in words for the person who asked."""

import logging
import traceback

from askonce import errors
from askonce_bot.locales import Catalogue

logger = logging.getLogger(__name__)


class Refusal(Exception):
    """Ends an action with one of the catalogue's messages."""

    def __init__(self, key: str, **values: object) -> None:
        self.key, self.values = key, values


def explained(t: Catalogue, error: Refusal | errors.AskonceError) -> str:
    match error:
        case Refusal():
            return t(error.key, **error.values)
        case errors.NoSuchEntryError():
            return t("errors.no_entry", id=error.entry_id)
        case errors.ChangedSinceError():
            return t("errors.changed_since", id=error.entry_id)
        case errors.EditedMeanwhileError():
            return t("errors.edited_meanwhile", id=error.entry_id)
        case errors.DuplicateError():
            return t("errors.duplicate", id=error.entry_id)
        case errors.NothingToIndexError():
            return t("errors.no_words")
        case errors.EmptyAnswerError():
            return t("errors.empty_answer")
        case errors.TooLongError():
            return t(f"errors.long_{error.field}", limit=f"{error.limit:,}")
        case errors.EntryError():
            return t("errors.bad_entry", cause=error)
    logger.error("%s", error)  # It names a path on the server, which is for the owner alone.
    return t("errors.storage")


def log_bug(error: Exception) -> None:
    """An unforeseen exception's own message may quote what a member wrote, so it is left out."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    logger.error("Unexpected %s. Please report it.\n%s", type(error).__name__, frames)
