"""One module for each command, named as the command is. `main.COMMANDS` lists them."""
