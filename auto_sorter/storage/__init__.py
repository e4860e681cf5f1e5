"""The home: the history, and the database and snapshot that follow from it."""
