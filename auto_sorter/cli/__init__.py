"""Commands, the prompt, and what they print."""
