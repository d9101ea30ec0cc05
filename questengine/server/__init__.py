"""The engine over HTTP. All but `options` and `access` need the `server` extra."""
