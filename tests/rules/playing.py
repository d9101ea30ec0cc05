"""A world written from rows, and a player's view of it. In Lua here, `@Say` is `Lua_Mession_Say`."""

import json
import os

from questengine import Accept, Choose, Click, Execute, Report, Submit

NPC, WOLF, PELT, SWORD = 10, 101, 300, 400
HOUR, DAY = 3600, 86_400
EFFORT = int(os.environ.get("QUESTENGINE_TEST_EFFORT", "1"))  # multiplies the random tests' examples


def quest(id=1, **columns):
    return {"id": id, "name": f"Quest {id}", "givers": NPC, **columns}


def goal(kind, targets, count=1, quest=1, key=None, **columns):
    return {"quest": quest, "key": key or kind, "kind": kind, "targets": targets, "count": count, **columns}


def item(id, quest_item=False):
    return {"id": id, "name": f"Item {id}", "quest_item": quest_item}


def spelled_out(lua):
    return lua.replace("@", "Lua_Mession_")


def toml(tables):
    return "".join(
        f"[[{table}]]\n" + "".join(f"{key} = {json.dumps(cell)}\n" for key, cell in row.items())
        for table, rows in tables.items()
        for row in rows
    )


def said(reply):
    return [message.text for message in reply.messages]


def labels(reply):
    return [option.label for option in reply.options]


def undone(reply):
    return [(failure.player, failure.reason) for failure in reply.failures]


def everything(engine):
    players = {player: (engine.player(player), engine.menu(player)) for player in engine.players()}
    return players, engine.outbox()


class Game:
    def __init__(self, world, *quests, lua="", settings="", players=(1,), **tables):
        self.world, self.tables = world, {"quests": quests, **tables}
        self.engine = world.start(spelled_out(lua), toml(self.tables), settings, players)

    def ok(self, *commands):
        """Run commands that must succeed, and return the last reply."""
        replies = self.engine.run_all(commands)
        assert [reply.detail for reply in replies if not reply.ok] == []
        return replies[-1]

    def refuses(self, command, reason):
        """Run a command that must be refused and leave no trace, and return the detail."""
        before = everything(self.engine)
        reply = self.engine.run(command)
        assert (reply.ok, reply.reason) == (False, reason), reply
        assert everything(self.engine) == before
        assert not (reply.messages or reply.options or reply.effects)
        return reply.detail

    def lua(self, code):
        return self.ok(Execute(spelled_out(code)))

    def ask(self, expressions):
        return self.lua(f"return {expressions}").values

    def refuses_lua(self, code, reason):
        return self.refuses(Execute(spelled_out(code)), reason)

    def finish(self, quest=1):
        return self.ok(Accept(1, quest), Submit(1, quest))

    def kill(self, count=1, target=WOLF, players=1):
        return self.ok(Report(players, "kill", target, count))

    def click(self, npc=NPC):
        return self.ok(Click(1, npc))

    def choosing(self, label, text=None):
        (option,) = (option for option in self.engine.menu(1) if option.label == label)
        return Choose(1, option.id, text)

    def pick(self, label, text=None):
        return self.ok(self.choosing(label, text))

    @property
    def me(self):
        return self.engine.player(1)

    def state(self, quest=1, player=1):
        standing = self.engine.player(player).quests.get(quest)
        return standing and standing.state

    def progress(self, quest=1, player=1):
        return self.engine.player(player).quests[quest].progress

    def restart(self):
        self.engine = self.world.restart()

    def reload(self):
        self.engine.reload()

    def rewrite(self, lua=None, **tables):
        self.tables |= tables
        self.world.write("data/tables.toml", toml(self.tables))
        if lua is not None:
            self.world.write("lua/npc/main.lua", spelled_out(lua))
