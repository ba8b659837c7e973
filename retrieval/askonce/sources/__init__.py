"""Takes an FAQ from where it lives, and keeps the entries in step with it: fetch → read → pair → merge → store."""

from askonce.sources.mirror import Mirror, Outcome
from askonce.sources.origin import Origin, Snapshot, read_origin
from askonce.sources.reconciling import SyncReport
from askonce.sources.source_errors import NoSuchSourceError, SourceError
from askonce.sources.source_rows import Source
from askonce.sources.unused_attachments import delete_unused_attachments

__all__ = [
    "Mirror",
    "NoSuchSourceError",
    "Origin",
    "Outcome",
    "Snapshot",
    "Source",
    "SourceError",
    "SyncReport",
    "delete_unused_attachments",
    "read_origin",
]
