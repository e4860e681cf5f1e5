"""Guards and stand-ins for what differs between systems."""
