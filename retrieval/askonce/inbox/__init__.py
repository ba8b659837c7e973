"""What waits for an admin: questions without a good answer, draft entries and proposed synonyms."""

from askonce.inbox.card import Card, Kind, Proposal, Resolution, StaffReply
from askonce.inbox.inbox import Inbox

__all__ = ["Card", "Inbox", "Kind", "Proposal", "Resolution", "StaffReply"]
