"""Players, shared state, and the change record that undoes them."""
