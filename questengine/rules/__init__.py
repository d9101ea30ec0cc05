"""The quest rules. No Lua and no SQL."""
