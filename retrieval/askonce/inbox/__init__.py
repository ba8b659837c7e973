"""What waits for an admin: questions without a good answer, draft entries and proposed synonyms."""

from askonce.inbox.group import Group, Kind, Proposal, Resolution
from askonce.inbox.inbox import Inbox

__all__ = ["Group", "Inbox", "Kind", "Proposal", "Resolution"]
