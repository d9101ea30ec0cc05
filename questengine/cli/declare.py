"""How a module in `commands/` declares a command.

    @command(WORLD, example="check --json")
    def check(cli: Invocation, strict: bool = False) -> int:
        '''Find mistakes in the world.'''

The parameters after `cli` are typer's. The result is the exit code, and None is 0.
"""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Final, NamedTuple, TypeVar

import typer

from questengine.cli.invocation import Invocation

WORLD: Final = "Build a world"
PLAY: Final = "Act as the game"
READ: Final = "Look after players"
OPERATE: Final = "Run and measure"
PANELS: Final = (WORLD, PLAY, READ, OPERATE)

Body = TypeVar("Body", bound=Callable[..., int | None])


class Declaration(NamedTuple):
    name: str  # "player show" is `show` in the group `player`
    panel: str
    examples: list[str]
    body: Callable[..., int | None]

    def position(self) -> tuple[int, str]:
        """By panel, then by module, whichever was imported first."""
        return PANELS.index(self.panel), self.body.__module__


declarations: Final[list[Declaration]] = []
groups: Final[dict[str, str]] = {}  # the help of each group


def command(panel: str, *, example: str, name: str = "") -> Callable[[Body], Body]:
    """`example` is what follows `questengine`, one example a line. `name` defaults to the function's."""

    def declare(body: Body) -> Body:
        title = name or body.__name__.strip("_").replace("_", "-")
        declarations.append(Declaration(title, panel, example.splitlines(), body))
        return body

    return declare


def shared_options(*, first: bool) -> list[inspect.Parameter]:
    """The options that go before or after the verb. A command's own help lists only `--json`."""

    def option(name: str, kind: Any, text: str, **more: Any) -> inspect.Parameter:
        info = typer.Option(f"--{name}", help=text, hidden=not first and name != "json", **more)
        default = False if kind is bool else None
        return inspect.Parameter(
            name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, info]
        )

    return [
        option(
            "world",
            Path | None,
            "The world's folder; by default, the one that you are in.",
            metavar="DIR",
            envvar="QUESTENGINE_WORLD" if first else None,
        ),
        option(
            "db",
            str | None,
            "The database; by default, db/game.sqlite in the world.",
            metavar="PATH_OR_URL",
            envvar="QUESTENGINE_DB" if first else None,
        ),
        option("json", bool, "Print JSON, for programs."),
        option(
            "trace", bool, "Print each function that a script calls, with its line, arguments and result."
        ),
    ]


def callback_for(body: Callable[..., int | None], *, first: bool = False) -> Callable[..., None]:
    """`body` as typer calls it: the shared options that it does not declare itself go to its Invocation."""
    own = list(inspect.signature(body, eval_str=True).parameters.values())[1:]
    shared = [option for option in shared_options(first=first) if all(option.name != p.name for p in own)]

    def callback(context: typer.Context, **given: Any) -> None:
        cli: Invocation = context.obj
        for option in shared:
            if (value := given.pop(option.name)) is not option.default:
                setattr(cli, option.name, value)
                if option.name == "db":
                    cli.db_is_typed = getattr(context.get_parameter_source("db"), "name", "") == "COMMANDLINE"
        if code := body(cli, **given):
            raise typer.Exit(code)

    context = inspect.Parameter("context", inspect.Parameter.KEYWORD_ONLY, annotation=typer.Context)
    parameters = [context, *(p.replace(kind=inspect.Parameter.KEYWORD_ONLY) for p in own), *shared]
    callback.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    callback.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    callback.__doc__ = body.__doc__
    return callback
