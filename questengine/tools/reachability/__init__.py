"""Which table quests no player can ever finish, and why.

`reachability(world)`, beside the `unreachable` check, asks this with what a world's scripts can do.
"""

from questengine.tools.reachability.analysis import Reachability, analyse
from questengine.tools.reachability.freedoms import Freedoms
from questengine.tools.reachability.reasons import Unreachable

__all__ = ["Freedoms", "Reachability", "Unreachable", "analyse"]
