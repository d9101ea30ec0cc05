"""The Engine, its commands and its replies: the one way in."""
