"""A playtest that remembers its steps, so that it can undo them, replay them and save them."""
