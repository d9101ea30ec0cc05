"""The registry of script functions, and the Lua host that runs a world."""
