"""A durable quest engine for game servers. Names load on first use, so that `--help` stays quick."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from questengine.api import *  # noqa: F403
else:

    def __getattr__(name: str) -> Any:
        if name == "__all__" or name[0].isupper():
            return getattr(import_module("questengine.api"), name)
        raise AttributeError(f"module 'questengine' has no attribute {name!r}")
