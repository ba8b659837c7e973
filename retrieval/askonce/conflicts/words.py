"""Groups a text's tokens into the words that the guard compares: "turn it off" is one, and so is 解/绑."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from askonce.conflicts.affixes import particle_sense, shape_senses
from askonce.conflicts.forms import is_thwarted
from askonce.conflicts.lexicon import Kind, Lexicon, Sense, Term
from askonce.text.tokeniser import Analysis, Token, function_terms, is_han

_PARTICLES = frozenset(["on", "off", "in", "into", "out", "up", "down", "back", "away", "forward"])
_ALSO_PREPOSITIONS = frozenset(["on", "in"])
_DETERMINERS = frozenset(["the", "a", "an", "my", "your", "our", "this", "that", "his", "her", "their"])
# What may follow a particle that is no preposition: "lights on please", "switch it on again".
_AFTER_PARTICLE = frozenset(
    ["please", "again", "now", "for", "in", "on", "at", "when", "and", "or", "so", "if", "to", "by", "anymore", "after"]
)
_LONGEST_OBJECT = 5  # words between a verb and its particle
_HYPHENATED_PREFIXES = frozenset(["un", "de", "dis", "non", "anti", "pre", "post"])
# A listed character counts inside a word only beside these: 变暗, 降下来.
_HAN_VERBS = frozenset(
    ["", "调", "变", "弄", "改", "放", "开", "太", "更", "很", "再", "别", "不", "没", "已", "要", "想", "给我"]
)
_HAN_COMPLEMENTS = frozenset(
    [
        "",
        "来",
        "去",
        "到",
        "下来",
        "下去",
        "上去",
        "起来",
        "回来",
        "掉",
        "了",
        "点",
        "些",
        "一点",
        "一些",
        "点儿",
        "不了",
        "不掉",
        "不上",
    ]
)
# These also begin names and phrases, as in 小王 and 去北京, so they count only in the settings given.
_GRADED = re.compile(r"(?<=[调变弄改换放开太更很再得够最]).|.(?=一?[点些档级]|[了吗吧的]|\W|$)")
_HAN_SETTINGS = {
    **dict.fromkeys("大小多少高低长重", _GRADED),
    "还": re.compile(r"(?<=怎么|如何|哪里).(?![没不是有能要在会可])|.(?=[呢啊]?(?:\W|$))"),
    "掉": re.compile(r"(?<=\w).(?=[吗呢啊]?(?:\W|$)|一)"),
    "去": re.compile(r".(?=水印|广告|重|皮|色|噪)"),
}
_PUNCTUATION = re.compile(r"[,.;:!?。、]")


class Word(NamedTuple):
    start: int  # in the normalised text
    end: int
    text: str  # without the object of a phrasal verb
    senses: tuple[Sense, ...]
    listed: bool


class _Atom(NamedTuple):
    """An English word or a Chinese character."""

    text: str
    start: int
    end: int
    token: Token

    @property
    def opens(self) -> bool:
        return self.start == self.token.start

    @property
    def closes(self) -> bool:
        return self.end == self.token.end


def term_of(analysis: Analysis) -> Term:
    return tuple(atom.text for atom in _atoms(analysis.tokens))


def find_words(analysis: Analysis, lexicon: Lexicon) -> list[Word]:
    """Listed terms and other content words, in order."""
    return [word for run in _runs(analysis) for word in _words(list(_atoms(run)), analysis.text, lexicon)]


def _runs(analysis: Analysis) -> Iterator[Sequence[Token]]:
    """No term reaches across punctuation."""
    tokens, first = analysis.tokens, 0
    for at in range(1, len(tokens)):
        if _PUNCTUATION.search(analysis.text, tokens[at - 1].end, tokens[at].start):
            yield tokens[first:at]
            first = at
    yield tokens[first:]


def _atoms(tokens: Sequence[Token]) -> Iterator[_Atom]:
    for token in tokens:
        if is_han(token.word):
            # 打不开 is 打开 that fails, which is for the moods to note.
            skipped = token.start + 1 if is_thwarted(token.word) else None
            characters = enumerate(token.word, token.start)
            yield from (_Atom(character, at, at + 1, token) for at, character in characters if at != skipped)
        else:
            yield _Atom(token.word, token.start, token.end, token)


def _words(atoms: list[_Atom], text: str, lexicon: Lexicon) -> Iterator[Word]:
    at = 0
    while at < len(atoms):
        atom = atoms[at]
        term = _longest_term(atoms, at, text, lexicon)
        if len(term) < 2 and atom.text.isascii() and (parted := _parted_verb(atoms, at, text, lexicon)):
            phrase, place = parted
            particle = atoms.pop(place)
            yield Word(atom.start, atom.end, f"{atom.text} {particle.text}", lexicon.senses[phrase], True)
        elif term:
            end = atoms[at + len(term) - 1].end
            if senses := lexicon.senses[term]:
                own = _own_senses(atom.token) if (atom.start, end) == (atom.token.start, atom.token.end) else ()
                yield Word(atom.start, end, text[atom.start : end], senses + own, True)
            else:
                for token in (each.token for each in atoms[at : at + len(term)] if each.opens):
                    if token.term not in function_terms() and token.word not in _PARTICLES:
                        yield Word(token.start, token.end, token.word, _own_senses(token)[:1], False)
            at += len(term) - 1
        elif atom.text in _HYPHENATED_PREFIXES and at + 1 < len(atoms):
            at += 1
            end = atoms[at].end
            yield Word(atom.start, end, text[atom.start : end], shape_senses(atom.text + atoms[at].text), False)
        elif atom.opens and atom.token.term not in function_terms() and not _holds_term(atoms, at, text, lexicon):
            yield from _unlisted(atoms, at, text)
        at += 1


def _holds_term(atoms: list[_Atom], at: int, text: str, lexicon: Lexicon) -> bool:
    """Whether a listed term begins inside this Chinese word, and so speaks for it."""
    inside = range(at + 1, min(at + len(atoms[at].token.word), len(atoms))) if is_han(atoms[at].text) else ()
    return any(lexicon.senses.get(_longest_term(atoms, place, text, lexicon)) for place in inside)


def _own_senses(token: Token) -> tuple[Sense, ...]:
    return Sense(Kind.WORD, token.term, 1), *shape_senses(token.word)


def _unlisted(atoms: list[_Atom], at: int, text: str) -> Iterator[Word]:
    token = atoms[at].token
    yield Word(token.start, token.end, token.word, _own_senses(token), False)
    sense = particle_sense(token.word, atoms[at + 1].text) if at + 1 < len(atoms) else None
    if sense and _ends_phrase(atoms, at + 1):
        end = atoms[at + 1].end
        yield Word(token.start, end, text[token.start : end], (sense,), False)


def _longest_term(atoms: list[_Atom], at: int, text: str, lexicon: Lexicon) -> Term:
    found: Term = ()
    for spelling in lexicon.spellings(atoms[at].text):
        if spelling not in lexicon.openers:
            continue
        term: Term = (spelling,)
        last = at
        while True:
            if len(term) > len(found) and term in lexicon.senses and _stands_alone(atoms, at, last, text):
                found = term
            last += 1
            if last == len(atoms) or term not in lexicon.prefixes:
                break
            longer = [(*term, form) for form in lexicon.spellings(atoms[last].text)]
            term = next((each for each in longer if each in lexicon.senses or each in lexicon.prefixes), longer[0])
    return found


def _stands_alone(atoms: list[_Atom], first: int, last: int, text: str) -> bool:
    """Keeps 开 in 开心 and the preposition "on" from counting."""
    if first < last:
        if atoms[first].token is atoms[last].token:
            return atoms[first].opens or atoms[last].closes
        return atoms[first].opens and text[atoms[last].end : atoms[last].token.end] in _HAN_COMPLEMENTS
    atom = atoms[first]
    if atom.text in _PARTICLES:
        return _ends_phrase(atoms, first) or atom.text == "off"
    if atom.text in _HAN_SETTINGS and not _HAN_SETTINGS[atom.text].match(text, atom.start):
        return False
    if atom.text in "前后" and atom.closes and len(atom.token.word) > 2:
        return True  # 起飞前
    return text[atom.token.start : atom.start] in _HAN_VERBS and text[atom.end : atom.token.end] in _HAN_COMPLEMENTS


def _ends_phrase(atoms: list[_Atom], at: int) -> bool:
    return at + 1 == len(atoms) or atoms[at + 1].text in _AFTER_PARTICLE


def _parted_verb(atoms: list[_Atom], at: int, text: str, lexicon: Lexicon) -> tuple[Term, int] | None:
    """A listed phrasal verb with its object in the middle, and the place of its particle."""
    verbs = [form for form in lexicon.spellings(atoms[at].text) if (form,) in lexicon.prefixes]
    if not verbs or (at and atoms[at - 1].text in _DETERMINERS):
        return None
    for place in range(at + 2, min(at + 2 + _LONGEST_OBJECT, len(atoms))):
        particle = atoms[place].text
        if atoms[place - 1].text in ("to", "and", "or"):
            break
        if particle in _PARTICLES and (particle not in _ALSO_PREPOSITIONS or _ends_phrase(atoms, place)):
            if len(_longest_term(atoms, place, text, lexicon)) > 1:
                break  # In "take it off hold" the particle belongs to what follows.
            for verb in verbs:
                if lexicon.senses.get((verb, particle)):
                    return (verb, particle), place
    return None
