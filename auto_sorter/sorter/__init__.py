"""The only door for the commands, the daemon and other programs."""
