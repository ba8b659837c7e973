"""Keeps a question from being answered with the entry for its opposite."""

from askonce.conflicts.guard import Guard

__all__ = ["Guard"]
