"""What is stored: rules, history and the snapshots that follow from it."""
