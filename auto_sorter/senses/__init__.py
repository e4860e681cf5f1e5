"""From a file to facts about it."""
