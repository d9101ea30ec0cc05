"""NPCs, quests and items by name or ID, and options by their text."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Final

from questengine.content.catalogue import index
from questengine.engine.game import Game
from questengine.engine.replies import Option
from questengine.problems import did_you_mean
from questengine.rules import dialogue, markup
from questengine.tools.scenarios.lines import StepError, Word, Words, fold, quote

ORDINAL: Final = re.compile(r"([1-9][0-9]{0,5})(st|nd|rd|th)")
MAX_LISTED: Final = 8


class NoSuchName(StepError):
    def __init__(self, kind: str, name: str, advice: str) -> None:
        super().__init__(f"no {kind} is called {quote(name)}", advice)
        self.name = name


class Directory:
    """The names of one kind of thing."""

    def __init__(self, kind: str, names: Mapping[int, str]) -> None:
        self.kind = kind
        self.names = {key: markup.render(name)[0] for key, name in names.items()}
        self.ids = index(self.names, lambda key: [fold(self.names[key])] if self.names[key] else [])

    def find(self, word: Word, loosely: bool = False) -> int:
        """`loosely`, as at the prompt, any part of a name will do if no other has it."""
        if word.is_number:
            return word.number()
        wanted = fold(word.text)
        found = self.ids.get(wanted, [])
        if not found and loosely and wanted:
            found = [key for name, keys in self.ids.items() if wanted in name for key in keys]
        if not found:
            advice = did_you_mean(word.text[:200], self.names.values()) or "write its whole name, or its ID"
            raise NoSuchName(self.kind, word.text, advice)
        if found[1:]:
            listed = ", ".join(f"{key} ({self.names[key]})" for key in found[:MAX_LISTED])
            more = " and more" * (len(found) > MAX_LISTED)
            raise StepError(
                f"{quote(word.text)} fits more than one {self.kind}", f"use an ID: {listed}{more}"
            )
        return found[0]

    def word(self, key: int) -> str:
        """Its name where that leads back to it alone, or else its ID."""
        name = self.names.get(key, "")
        return quote(name) if self.ids.get(fold(name)) == [key] else str(key)


class Names:
    """The directories of a world. Without one they are empty, and everything goes by ID."""

    def __init__(self, game: Game | None = None) -> None:
        self._game = game

    @cached_property
    def npcs(self) -> Directory:
        if self._game is None:
            return Directory("NPC", {})
        tables, turn = self._game.catalogue, self._game.turn
        known = {*turn.hooks.npcs, *(tables.npcs or ()), *tables.given_by, *tables.ended_by}
        known.update(turn.index.talked_to)
        return Directory("NPC", {npc: dialogue.npc_name(turn, npc) for npc in sorted(known)})

    @cached_property
    def quests(self) -> Directory:
        rows = self._game.catalogue.quests if self._game else {}
        return Directory("quest", {key: row.name for key, row in rows.items()})

    @cached_property
    def items(self) -> Directory:
        rows = (self._game and self._game.catalogue.items) or {}
        return Directory("item", {key: row.name for key, row in rows.items()})

    def targets(self, kind: str) -> Directory:
        """What a report of this kind is about."""
        return self.items if kind.lower() in ("use", "collect") else self.npcs


def pick(menu: Sequence[Option], words: Words, loosely: bool = False) -> Option:
    """The option that the words name. Where labels repeat, an ordinal such as 2nd follows."""
    ordinal = ORDINAL.fullmatch(words.left[1].keyword) if words.left[1:] and words.left[0].quoted else None
    if ordinal:
        del words.left[1]
    label = words.phrase("the option")
    if loosely and label.is_number and menu:
        if not 1 <= label.number(0) <= len(menu):
            raise StepError(f"there is no option {label.text}", f"pick one from 1 to {len(menu)}")
        return menu[label.number() - 1]
    found = labelled(menu, label.text)
    if not found and loosely:
        found = [option for option in menu if fold(label.text) in fold(option.label)]
    position = int(ordinal[1]) if ordinal else 1
    if position > len(found):
        advice = did_you_mean(quote(label.text[:200]), (quote(option.label) for option in menu))
        if label.is_number and not loosely:
            advice = "a file picks an option by its text, which outlasts a change of order"
        wanted = quote(label.text) + (f" {ordinal[0]}" if ordinal else "")
        message = "the menu has no such option" if menu else "no menu is open"
        raise StepError(message, advice, f"option {wanted}", listed(menu))
    if found[1:] and not ordinal:
        choices = " or ".join(option_words(menu, option) for option in found[:MAX_LISTED])
        raise StepError(f"{quote(label.text)} fits more than one option", f"write {choices}")
    return found[position - 1]


def labelled(menu: Sequence[Option], label: str) -> list[Option]:
    wanted = fold(label)
    return [option for option in menu if fold(option.label) == wanted]


def option_words(menu: Sequence[Option], option: Option) -> str:
    alike = labelled(menu, option.label)
    if not alike[1:]:
        return quote(option.label)
    place = alike.index(option) + 1
    ending = "th" if place % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(place % 10, "th")
    return f"{quote(option.label)} {place}{ending}"


def listed(menu: Sequence[Option]) -> str:
    return "options " + " ".join(quote(option.label) for option in menu) if menu else "no options"
