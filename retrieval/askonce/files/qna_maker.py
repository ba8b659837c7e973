"""The prompts of QnA Maker and of its successor in Azure AI Language."""

from typing import Any

from askonce.entry import FollowUp
from askonce.files.records import read_id


def read_prompts(prompts: Any) -> tuple[FollowUp, ...]:
    """In their order of display. Raises ValueError unless it is a list of objects."""
    if not isinstance(prompts, list) or not all(isinstance(prompt, dict) for prompt in prompts):
        raise ValueError("prompts are a list of objects, each with a displayText and a qnaId")
    fields = [{key.casefold(): value for key, value in prompt.items()} for prompt in prompts]
    fields.sort(key=lambda prompt: read_id(prompt.get("displayorder")))
    return tuple(FollowUp(str(prompt.get("displaytext") or ""), read_id(prompt.get("qnaid"))) for prompt in fields)


def context_of(record: dict[str, Any]) -> dict[str, Any] | None:
    """The object that holds `prompts` and `isContextOnly` in a JSON export."""
    candidates = (record.get(key) for key in ("context", "dialog"))
    return next((each for each in candidates if isinstance(each, dict) and "isContextOnly" in each), None)
