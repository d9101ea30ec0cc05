"""Suggestions whose cost does not grow with the world."""

from bisect import bisect_left
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Final

NEIGHBOURS: Final = 3
FEW: Final = 120
LONGEST: Final = 100
LIKENESS: Final = 0.7


class Speller:
    """A slip leaves a word's start or its end intact, so only its neighbours in those orders are tried."""

    def __init__(self, words: Iterable[object]) -> None:
        self._forwards = sorted({str(word) for word in words})
        self._backwards = sorted(word[::-1] for word in self._forwards)
        self._in_any_case = {word.lower(): word for word in self._forwards}
        self._answers: dict[str, str] = {}

    def nearest(self, mistake: object) -> str:
        word = str(mistake)[:LONGEST]
        if word not in self._answers:
            near = self._forwards
            if len(near) > FEW:
                near = _around(near, word) + [found[::-1] for found in _around(self._backwards, word[::-1])]
            same = self._in_any_case.get(word.lower())
            self._answers[word] = same or "".join(get_close_matches(word, near, n=1, cutoff=LIKENESS))
        return self._answers[word]

    def suggest(self, mistake: object) -> str:
        return (nearest := self.nearest(mistake)) and f"did you mean {nearest}?"


def _around(words: list[str], word: str) -> list[str]:
    index = bisect_left(words, word)
    return words[max(index - NEIGHBOURS, 0) : index + NEIGHBOURS]
