"""Finding dead ends, exploits and script errors by playing a world on scratch state."""

from questengine.tools.explore.findings import Finding
from questengine.tools.explore.run import Exploration, explore

__all__ = ["Exploration", "Finding", "explore"]
