"""Rebuilds the list of English stems that spelling repair leaves alone.

usage: python training/english_stems.py WORDNET_FOLDER     (Debian's wordnet-base installs /usr/share/wordnet)
"""

import gzip
import sys
from pathlib import Path

from askonce.text.tokeniser import stem

TARGET = Path(__file__).parents[1] / "retrieval/askonce/lexical/english_stems.txt.gz"

# Common words that WordNet leaves out, because they are not nouns, verbs, adjectives or adverbs.
CLOSED_CLASS = """
against albeit among amongst anything because beside else everybody everyone everything herself himself itself
oneself onto others ours ourselves since something theirs themselves toward towards unless until unto upon versus
whenever where whereas whether whichever whoever whom whose without yourself yourselves gonna wanna gotta dunno
"""

if __name__ == "__main__":
    folder = Path(sys.argv[1])
    files = [folder / name for part in ("noun", "verb", "adj", "adv") for name in (f"index.{part}", f"{part}.exc")]
    words = [line.partition(" ")[0] for file in files for line in file.read_text().splitlines()]
    stems = sorted({stem(word) for word in [*words, *CLOSED_CLASS.split()] if word.isalpha()})
    TARGET.write_bytes(gzip.compress("\n".join(stems).encode(), mtime=0))
    print(f"{len(stems):,} stems")
