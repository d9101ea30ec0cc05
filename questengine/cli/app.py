"""The typer app, put together from the modules in `commands/`, and the one place where it ends."""

import os
import pkgutil
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from itertools import pairwise, takewhile
from typing import Annotated, Any

import typer
from rich.text import Text
from typer.core import TyperCommand, TyperGroup

from questengine.cli import commands, declare
from questengine.cli.console import tolerate_any_text
from questengine.cli.failures import PIPE_CLOSED, Stop, explain, is_debugging
from questengine.cli.invocation import Invocation


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Takes `-5` for a value, but still refuses an option that is misspelt."""
        words = _before_dashes(args)
        if any(re.match(r"-[\d.]", word) for word in words):
            options = {name: option for option in self.get_params(ctx) for name in option.opts}
            for before, word in pairwise(["", *words]):
                is_a_value = not getattr(options.get(before), "is_flag", True)
                if re.match(r"-[^\d.]", word) and word.partition("=")[0] not in options and not is_a_value:
                    self.make_parser(ctx).parse_args([word])  # raises, with a suggestion
            ctx.ignore_unknown_options = True
        return super().parse_args(ctx, args)


class _Root(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        """Panels show in the order of their first commands."""
        in_order = sorted(declare.declarations, key=declare.Declaration.position)
        return list(dict.fromkeys(each.name.split()[0] for each in in_order))


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"questengine {version('questengine')}")
        raise typer.Exit


def _root(
    cli: Invocation,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Write, try and run quests: Lua scripts and tables on a durable engine."""


def build(words: Sequence[str] = ()) -> typer.Typer:
    """The whole app or, to start sooner, only the command that `words` name."""
    for module in pkgutil.iter_modules(commands.__path__):
        import_module(f"{commands.__name__}.{module.name}")
    app = typer.Typer(
        cls=_Root,
        add_completion=False,
        rich_markup_mode="markdown",
        context_settings={"help_option_names": ["--help", "-h"]},
        epilog=_epilog(["init my-world", "--world my-world play"]),
    )
    app.callback()(declare.callback_for(_root, first=True))
    parents = {"": app}
    named = [each for each in declare.declarations if each.name.split()[0] == _verb(words)]
    for name, panel, examples, body in named or declare.declarations:
        group, _, verb = name.rpartition(" ")
        if group not in parents:
            parents[group] = typer.Typer(help=declare.groups.get(group), epilog=_epilog(examples))
            parents[group].callback()(declare.callback_for(lambda _: None))
            app.add_typer(parents[group], name=group, rich_help_panel=panel)
        register = parents[group].command(
            verb, cls=_Command, epilog=_epilog(examples), rich_help_panel=None if group else panel
        )
        register(declare.callback_for(body))
    return app


def main(args: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if args is None else args)
    tolerate_any_text()
    cli = Invocation()
    try:
        with cli.log.attached():
            code = _run(cli, words or ["--help"])
        sys.stdout.flush()
    except BrokenPipeError:
        code = PIPE_CLOSED
    except (Exception, KeyboardInterrupt) as error:
        if is_debugging():
            raise
        stop = explain(error)
        code = stop.code
        with suppress(OSError):
            _report(cli, stop, "--json" in _before_dashes(words))
    _drop_unwritable_output()
    return code


def _run(cli: Invocation, words: list[str]) -> int:
    root = typer.main.get_command(build(words))
    try:
        with root.make_context("questengine", words.copy(), obj=cli) as context:
            root.invoke(context)
    except typer.Exit as ending:
        return ending.exit_code
    except (typer.Abort, EOFError):
        raise KeyboardInterrupt from None
    except typer.TyperException as error:
        # A database URL in the wrong place would be echoed, password and all.
        message = re.sub(r"(postgres\S*://)\S+", r"\1...", error.format_message())
        raise Stop("usage", f"{message}\n  help: {_advice(getattr(error, 'ctx', None))}") from None
    return 0


def _advice(context: Any) -> str:
    if context is None or context.parent is None:
        return "see `questengine --help`"
    name = context.command_path.removeprefix("questengine ")
    near = [each for each in declare.declarations if name in (each.name, each.name.split()[0])]
    if len(near) > 1:
        return f"choose from {', '.join(each.name.split()[-1] for each in near)}"
    return f"as in `questengine {near[0].examples[0]}`; see `{context.command_path} --help`"


def _report(cli: Invocation, stop: Stop, as_json: bool) -> None:
    if as_json:
        cli.out.json(stop.to_dict())
    else:
        cli.err.lines(map(str, stop.problems))
        cli.err.print(Text.assemble(("error: ", "bold red"), stop.detail))


def _drop_unwritable_output() -> None:
    """Python flushes once more as it exits, and would complain of a closed pipe or a full disk."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _verb(words: Sequence[str]) -> str:
    while words and words[0] in ("--world", "--db"):
        words = words[2:]
    return words[0] if words else ""


def _before_dashes(words: list[str]) -> list[str]:
    return list(takewhile("--".__ne__, words))


def _epilog(examples: list[str]) -> str:
    return "\n\n".join(f"Example: `questengine {example}`" for example in examples)
