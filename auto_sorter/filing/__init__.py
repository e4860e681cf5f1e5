"""The parts of the sorting service: proposing, moving, learning and taking back."""
