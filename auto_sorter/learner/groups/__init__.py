"""Which files belong together, and what a person would call their folder. No I/O."""
