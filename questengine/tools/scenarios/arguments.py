"""What verbs, expectations and views share: reading a line's words as things in the world."""

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from questengine.tools.scenarios.lines import StepError, Word, Words
from questengine.tools.scenarios.names import Directory
from questengine.tools.scenarios.stage import Stage

Result = TypeVar("Result")


class Verb(NamedTuple, Generic[Result]):
    usage: str
    summary: str
    read: Callable[[Stage, Words], Result]

    def __call__(self, stage: Stage, rest: list[Word]) -> Result:
        words = Words(rest, self.usage)
        result = self.read(stage, words)
        words.end()
        return result


def named(stage: Stage, directory: Directory, words: Words) -> int:
    """An ID, a name in quotes, or a name that takes up the rest of the line."""
    what = f"the {directory.kind}"
    by_id = words.left and words.left[0].is_number and words.spelled() not in directory.ids
    return directory.find(words.first(what) if by_id else words.phrase(what), stage.loosely)


def counted(stage: Stage, directory: Directory, words: Words) -> tuple[int, int]:
    """A name or ID, then perhaps a count. A name may itself end in a number."""
    has_count = words.left[1:] and words.left[-1].is_number
    if has_count and not words.left[0].quoted and words.spelled() in directory.ids:
        has_count = False
    count = words.last("the count").number() if has_count else 1
    return named(stage, directory, words), count


def known_player(stage: Stage, word: Word) -> int:
    return Directory("player", stage.players).find(word, stage.loosely)


def known_quest(stage: Stage, words: Words) -> int:
    quest = named(stage, stage.names.quests, words)
    game = stage.engine.game
    if quest in game.catalogue.quests or quest in stage.engine.player(stage.player).quests:
        return quest
    if not any(str(quest) in code for code in game.scripts.values()):
        raise StepError(f"there is no quest {quest}: no table or script names it")
    return quest
