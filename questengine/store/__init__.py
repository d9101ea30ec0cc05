"""The database: its schema, its versions, loading and committing."""
