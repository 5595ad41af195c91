"""How an export tells a text column's categories, where it may have no Unicode tables."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from unicodedata import normalize

from ..library.frames import fold, key
from ..tables.cells import is_missing
from ..tables.layout import Layout


def word_tables(
    layout: Layout, used: Collection[tuple[int, int]]
) -> tuple[list[tuple[int, str, int]], list[tuple[str, str]]]:
    """Each spelling with its column and code, and how to fold the letters that are not ASCII.

    A category that no test asks about is left out, unless it would be taken for a missing mark.
    """
    asked = {column for column, _ in used}
    words = [
        (column, word, code)
        for column, field in enumerate(layout.fields)
        for code, word in enumerate(field.categories)
        if word != "" and ((column, code) in used or (column in asked and is_missing(word)))
    ]
    folds = _folds(word for _, word, _ in words)
    spellings: set[tuple[int, str, int]] = set()
    for column, word, code in words:
        # Folding letter by letter is not always folding the word, so list that form too.
        letterwise = word.strip()
        for letter, folded in folds:
            letterwise = letterwise.replace(letter, folded)
        spellings.update((column, form, code) for form in (key(word), letterwise.lower()))
    return sorted(spellings), folds


def _folds(words: Iterable[str]) -> list[tuple[str, str]]:
    text = "".join(words)
    letters = set(normalize("NFC", text + text.upper() + text.lower()))
    forms = {form for c in letters if not c.isascii() for form in (c, normalize("NFD", c))}
    pairs = [(form, fold(form)) for form in forms if form != fold(form)]
    return sorted(pairs, key=lambda pair: (-len(pair[0]), pair))
