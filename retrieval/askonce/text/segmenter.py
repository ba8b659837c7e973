"""Cuts runs of Han characters into words, with a private jieba dictionary."""

import threading
import warnings
from functools import lru_cache
from typing import Any

_loading = threading.Lock()  # Without it, each thread that met Chinese first would build a dictionary of its own.


def _jieba(custom_words: tuple[str, ...]) -> Any:
    with _loading:
        return _load(custom_words)


@lru_cache(maxsize=2)
def _load(custom_words: tuple[str, ...]) -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # jieba has invalid escapes, and imports pkg_resources.
        import jieba

    from askonce.text.word_counts import WordCounts

    # Filled by hand, because jieba's own start-up unmarshals an unchecked file from the shared temp folder.
    segmenter = jieba.Tokenizer()
    with segmenter.get_dict_file() as lines:
        counts = WordCounts(lines)
    segmenter.FREQ, segmenter.total, segmenter.initialized = counts, counts.total, True
    for word in custom_words:
        segmenter.add_word(word)
        segmenter.total = counts.total  # Otherwise a custom word could change the cut of a text that lacks it.
    return segmenter


def segment(run: str, custom_words: tuple[str, ...] = ()) -> list[str]:
    # The HMM guesses unknown words differently in each sentence, so entries and messages would disagree.
    return list(_jieba(custom_words).cut(run, HMM=False))


def commonness(word: str, custom_words: tuple[str, ...] = ()) -> int:
    """How often the word occurs in the 60 million words that jieba's dictionary was counted on."""
    return int(_jieba(custom_words).FREQ.get(word, 0))
