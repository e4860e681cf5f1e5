"""Everything that touches the user's files: finding them, readiness, and the safe move."""
