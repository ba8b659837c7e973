"""Keeps a question from being answered with the entry for its opposite."""

from askonce.opposites.guard import Guard

__all__ = ["Guard"]
