"""rules.json: its settings, conditions and templates, and how it is checked and merged."""
