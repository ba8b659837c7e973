"""An FAQ engine for Chinese and English that knows when to stay silent."""

from importlib import import_module
from typing import TYPE_CHECKING

from askonce.entry import SHARED, Button, Change, Entry, FollowUp, Markup, Media, Span, Translation
from askonce.errors import AskonceError
from askonce.result import Candidate, Result
from askonce.settings import Settings

if TYPE_CHECKING:
    from askonce.knowledge_base import KnowledgeBase

__all__ = [
    "SHARED",
    "AskonceError",
    "Button",
    "Candidate",
    "Change",
    "Entry",
    "FollowUp",
    "KnowledgeBase",
    "Markup",
    "Media",
    "Result",
    "Settings",
    "Span",
    "Translation",
]


def __getattr__(name: str) -> object:
    # Imported on first use, so that `askonce --help` does not wait for numpy.
    if name == "KnowledgeBase":
        return import_module("askonce.knowledge_base").KnowledgeBase
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
