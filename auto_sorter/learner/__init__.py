"""The policy applied to files and folders."""
