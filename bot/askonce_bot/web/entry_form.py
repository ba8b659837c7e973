"""An entry as the editor's fields, and back. Only the fields that someone changed are saved."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from hashlib import blake2s
from typing import Self

from askonce.entry import Button, Entry, FollowUp, Media, Translation
from askonce.files.spans import is_link, is_page
from askonce_bot.desk.listing import EntryFilter
from askonce_bot.desk.refusal import Refusal
from askonce_bot.web.tags import retagged, tagged
from askonce_bot.web.templating import whole_number
from askonce_bot.web.visits import Visit

_NUMBER = re.compile(r"[#＃](\d{1,15})(?: .*)?|(\d{1,15})")  # as typed, or as chosen from the list

Rows = tuple[tuple[str, ...], ...]


@dataclass(frozen=True, slots=True)
class EntryForm:
    """Every field is as typed, so that a form which cannot be saved can be shown again."""

    question: str = ""
    answer: str = ""
    phrasings: str = ""
    category: str = ""
    translations: Rows = ()  # language, answer
    files: tuple[str, ...] = ()  # ids
    buttons: Rows = ()  # text, address, row
    follow_ups: Rows = ()  # text, entry
    follow_up_only: bool = False
    page: str = ""

    @classmethod
    def of(cls, entry: Entry) -> Self:
        markup = entry.markup
        return cls(
            question=one_line(entry.question),
            answer=_lines(tagged(entry.answer, markup.spans)),
            phrasings="\n".join(map(one_line, entry.phrasings)),
            category=entry.category,
            translations=tuple((each.language, _lines(tagged(each.answer, each.spans))) for each in entry.translations),
            files=tuple(media.file_id for media in markup.files),
            buttons=tuple((one_line(button.text), button.url, str(button.row + 1)) for button in markup.buttons),
            follow_ups=tuple((one_line(each.text), f"#{each.entry_id}") for each in markup.follow_ups),
            follow_up_only=entry.follow_up_only,
            page=markup.page,
        )

    @classmethod
    def posted(cls, visit: Visit) -> Self:
        def rows(*names: str) -> Iterable[tuple[str, ...]]:
            return zip(*(map(_lines, visit.fields(name)) for name in names), strict=False)

        translations, buttons = rows("language", "translation"), rows("button_text", "button_url", "button_row")
        follow_ups = rows("follow_up_text", "follow_up_entry")
        return cls(
            question=one_line(visit.field("question")),
            answer=_lines(visit.field("answer")),
            phrasings=_lines(visit.field("phrasings")),
            category=one_line(visit.field("category")),
            translations=tuple((language, answer) for language, answer in translations if answer),
            files=tuple(visit.fields("file")),
            buttons=tuple((text, url, row) for text, url, row in buttons if text or url),
            follow_ups=tuple((text, _as_number(entry)) for text, entry in follow_ups if text or entry),
            follow_up_only=bool(visit.field("follow_up_only")),
            page=visit.field("page"),
        )

    def digests(self) -> dict[str, str]:
        """By field. A page carries those of the version that it started from."""
        return {
            field.name: blake2s(repr(getattr(self, field.name)).encode(errors="replace"), digest_size=8).hexdigest()
            for field in fields(self)
        }

    def applied(self, visit: Visit, entry: Entry, changed: Iterable[str]) -> Entry:
        for name in changed:
            entry = self._with(visit, entry, name)
        return entry

    def _with(self, visit: Visit, entry: Entry, name: str) -> Entry:
        markup = entry.markup
        match name:
            case "answer":
                answer, spans = retagged(self.answer, entry.answer, markup.spans)
                return replace(entry, answer=answer, markup=replace(markup, spans=spans))
            case "phrasings":
                stored = {one_line(text): text for text in entry.phrasings}  # One may have line breaks.
                return replace(entry, phrasings=tuple(stored.get(line, line) for line in self.phrasings.split("\n")))
            case "translations":
                return replace(entry, translations=tuple(_translation(entry, *row) for row in self.translations))
            case "files":
                files = [_file(visit, file_id) for file_id in self.files]
                markup = replace(markup, media=files[0] if files else None, album=tuple(files[1:]))
            case "buttons":
                markup = replace(markup, buttons=_buttons(self.buttons))
            case "follow_ups":
                known = {f"#{each.entry_id}": each.entry_id for each in markup.follow_ups}
                markup = replace(markup, follow_ups=tuple(_follow_up(visit, known, *row) for row in self.follow_ups))
            case "page":
                if self.page and not is_page(self.page):
                    raise Refusal("web_editor.bad_page")
                markup = replace(markup, page=self.page)
            case _:
                return replace(entry, **{name: getattr(self, name)})
        return replace(entry, markup=markup)


def named_entry(visit: Visit, typed: str) -> int:
    """The id of the entry that a field names: by its number, or by words that only it has."""
    if number := _NUMBER.fullmatch(typed):
        return int(number[1] or number[2])
    found = visit.desk.listing.find(visit.collection.name, EntryFilter(typed)).entries if typed else []
    exact = [entry for entry in found if entry.question == typed] or found
    if len(exact) != 1:
        raise Refusal("web_editor.which_entry", words=typed)
    return exact[0].id


def one_line(text: str) -> str:
    return " ".join(text.split())


def _lines(text: str) -> str:
    """As a browser would send it back, with Unix line ends."""
    return text.replace("\r\n", "\n").replace("\r", "\n").strip()


def _as_number(typed: str) -> str:
    number = _NUMBER.fullmatch(typed)
    return f"#{number[1] or number[2]}" if number else typed


def _file(visit: Visit, file_id: str) -> Media:
    if (media := visit.console.files.find([visit.collection.name], file_id, unsaved=True)) is None:
        raise Refusal("web_editor.file_gone")
    return media


def _translation(entry: Entry, language: str, typed: str) -> Translation:
    old = next((each for each in entry.translations if each.language == language.lower()), Translation(language, ""))
    return Translation(language, *retagged(typed, old.answer, old.spans))


def _buttons(rows: Rows) -> tuple[Button, ...]:
    """One without a row number gets a row of its own, below those before it."""
    buttons: list[Button] = []
    for text, url, row in rows:
        if not text or not is_link(url):
            raise Refusal("web_editor.bad_button", button=text or url)
        last = max((button.row for button in buttons), default=-1)
        number = whole_number(row)
        buttons.append(Button(text, url, number - 1 if number else last + 1))
    return tuple(buttons)


def _follow_up(visit: Visit, known: dict[str, int], text: str, typed: str) -> FollowUp:
    """One that the entry already has may lead to an entry that has been removed, and that undo can bring back."""
    if text and typed in known:
        return FollowUp(text, known[typed])
    target = visit.desk.kb.get(named_entry(visit, typed), collection=visit.collection.name)
    return FollowUp(text or one_line(target.question), target.id)
