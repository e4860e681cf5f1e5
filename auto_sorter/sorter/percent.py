"""A probability as every interface writes it."""


def percent(share: float) -> str:
    """Only certainty reads as 100%."""
    return f"{share if share >= 1 else min(share, 0.99):.0%}"
