"""The SQLite view of the history. All SQL is in this package."""
