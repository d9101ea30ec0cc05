"""What could come next on a line that is being typed."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Final, NamedTuple

from questengine.tools.play.hints import wanted_reports
from questengine.tools.scenarios.expectations import EXPECTATIONS, STATES
from questengine.tools.scenarios.lines import StepError, Word, fold, quote, split, word
from questengine.tools.scenarios.names import Directory, option_words
from questengine.tools.scenarios.stage import Stage
from questengine.tools.scenarios.verbs import ALIASES, REPORTS, VERBS

# The finished words, then the one being typed, which may have an open quote.
TYPING: Final = re.compile(r'(\s*+(?:(?:"(?:\\.|[^"\\])*+"|[^\s"]\S*+)\s++)*+)(.*)', re.DOTALL)


class Suggestion(NamedTuple):
    text: str
    replaces: int  # so many characters before the cursor
    note: str


def suggest(stage: Stage, typed: str, more_verbs: Mapping[str, str]) -> list[Suggestion]:
    """Those that start with the word being typed come first, then those that hold it."""
    parts = TYPING.match(typed)
    assert parts
    try:
        words, last = split(parts[1]), parts[2]
        if words:
            found = list(_arguments(stage, words))
        else:
            verbs = {name: verb.summary for name, verb in VERBS.items()}
            found = [*verbs.items(), *((kind, f"report {kind}") for kind in REPORTS), *more_verbs.items()]
    except StepError:
        return []
    wanted = fold(last.strip('"'))
    starting = [pair for pair in found if fold(pair[0].strip('"')).startswith(wanted)]
    holding = (
        [pair for pair in found if wanted in fold(pair[0]) or pair[1].startswith(wanted)] if words else []
    )
    return [Suggestion(text, len(last), note) for text, note in dict.fromkeys(starting + holding)]


def _arguments(stage: Stage, words: list[Word]) -> Iterable[tuple[str, str]]:
    names, game = stage.names, stage.engine.game
    keywords = [ALIASES.get(words[0].keyword, words[0].keyword), *(each.keyword for each in words[1:])]
    if keywords[0] == "expect" and keywords[1:2] in (["no"], ["not"]):
        del keywords[1]
    match keywords:
        case ["click" | "call-npc"] | ["expect", "marker"]:
            return _listed(names.npcs)
        case ["accept" | "submit" | "abandon" | "fail" | "why"]:
            return _listed(names.quests)
        case ["expect", "quest" | "progress" | "completions" | "mission"]:
            return _listed(names.quests)
        case ["give-item" | "take-item"] | ["expect", "item"] | ["submit", *_, "choice"]:
            return _listed(names.items)
        case ["choose"]:
            menu = stage.menu()
            return ((option_words(menu, option), str(at)) for at, option in enumerate(menu, 1))
        case ["expect", "option"] | ["expect", "options", *_]:
            return ((quote(option.label), "") for option in stage.menu())
        case ["player" | "delete-player"] | [*_, "for"]:
            return _listed(Directory("player", stage.players))
        case ["report"]:
            return _plain(map(word, sorted({*game.turn.index.kinds, *REPORTS})))
        case ["report", kind] | [("kill" | "visit" | "use") as kind]:
            wanted = (report.target for report in wanted_reports(stage) if report.kind == kind)
            return _plain(map(names.targets(kind).word, wanted))
        case ["set-var"] | ["expect", "var"]:
            held = stage.engine.player(stage.player).vars if stage.players else game.catalogue.settings.vars
            return _plain(map(word, held))
        case ["call-npc", _]:
            return _plain(game.turn.hooks.npcs.get(names.npcs.find(words[1], loosely=True), ()))
        case ["fire"]:
            return _plain(map(str, sorted(game.turn.hooks.events)))
        case ["invoke"]:
            return _plain(sorted(game.turn.hooks.functions))
        case ["expect"]:
            return [*((name, verb.summary) for name, verb in EXPECTATIONS.items()), ("no", "the opposite")]
        case ["expect", "quest", _]:
            return _plain(STATES)
    return ()


def _listed(directory: Directory) -> Iterator[tuple[str, str]]:
    for key, name in directory.names.items():
        text = directory.word(key)
        yield text, quote(name) if text == str(key) else str(key)


def _plain(texts: Iterable[str]) -> Iterator[tuple[str, str]]:
    return ((text, "") for text in texts)
