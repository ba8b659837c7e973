"""Lists the guard's errors on development.tsv, with no ranking: python -m training.opposites.develop"""

from collections import Counter
from pathlib import Path

from askonce.conflicts import Guard
from askonce.text.tokeniser import Tokeniser
from training.opposites.sources import rows


def main() -> None:
    tokeniser = Tokeniser()
    guard, totals, conflicts = Guard(tokeniser), Counter[str](), Counter[str]()
    for question, paraphrases, *opposites in rows(Path(__file__).with_name("development.tsv")):
        for kind, texts in (("paraphrases", paraphrases), ("opposites", "".join(opposites))):
            for text in filter(None, texts.split("|")):
                conflict = guard.conflict(tokeniser.analyse(text), tokeniser.analyse(question))
                totals[kind] += 1
                conflicts[kind] += conflict is not None
                if (conflict is None) == (kind == "opposites"):
                    print(f"{conflict or 'Missed'}: {text} / {question}")
    print("In conflict:", " and ".join(f"{conflicts[kind]} of {total} {kind}" for kind, total in totals.items()))


if __name__ == "__main__":
    main()
