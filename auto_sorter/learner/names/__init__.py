"""How the owner names files: each name is explained by its file's facts, and alike files vote."""
