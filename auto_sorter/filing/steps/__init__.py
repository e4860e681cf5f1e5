"""Filing an item is a list of steps. Each kind of step is one module here."""
