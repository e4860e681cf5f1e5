"""A new folder for one file, made as the folders beside it were."""
