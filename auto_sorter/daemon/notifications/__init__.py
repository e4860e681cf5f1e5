"""Desktop notifications. They are never the only way to answer, so failing is quiet."""
