"""A world's files become rows, and the rows a frozen, validated catalogue."""

from questengine.content.catalogue import Catalogue
from questengine.content.load import load_catalogue

__all__ = ["Catalogue", "load_catalogue"]
