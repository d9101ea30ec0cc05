"""Running commands in memory, each whole or not at all."""

import logging
from collections.abc import Sequence
from typing import Any

from questengine.engine import requests
from questengine.engine.handlers import HANDLERS
from questengine.engine.relay import RelayedTick, forward
from questengine.engine.replies import Reply
from questengine.rules.automatic import Automatic
from questengine.rules.refusal import Refusal, ScriptError
from questengine.rules.turn import Turn

logger = logging.getLogger("questengine")


class Runner:
    def __init__(self, turn: Turn) -> None:
        self._turn = turn
        automatic = Automatic(turn)
        self._automatic = automatic if automatic.needed else None

    def run(self, commands: Sequence[Any]) -> list[Reply]:
        turn, automatic, replies = self._turn, self._automatic, []
        log = turn.log = []
        for command in commands:
            handler = HANDLERS.get(type(command))
            if handler is None:
                raise TypeError(f"{command!r} is not a command")
            turn.begin_command()
            recalled = None if command.request_id is None else requests.recall(turn, command)
            if recalled is not None and not isinstance(recalled, bytes):
                replies.append(recalled)
                continue
            refusal = values = None
            try:
                values = handler(turn, command)
            except Refusal as refused:
                refusal = self._undo(command, refused)
            if turn.later:
                turn.run_later_steps()
            if automatic is not None:
                automatic.follow(command.player or getattr(command, "players", 0), refusal is None)
            if type(command) is RelayedTick:
                forward(turn, command)
            if refusal is None:
                reply = Reply(command, log, turn.start, len(log), values)
            else:
                reply = Reply(command, log, turn.start, len(log), None, False, refusal[0], refusal[1])
            if recalled is not None:
                requests.remember(turn, command, recalled, reply)
            replies.append(reply)
        return replies

    def _undo(self, command: object, refusal: Refusal) -> tuple[str, str]:
        self._turn.rewind(self._turn.floor)
        self._turn.later.clear()
        if isinstance(refusal, ScriptError):
            logger.error("%s failed: %s", type(command).__name__, refusal.detail)
        return refusal.reason, refusal.detail
