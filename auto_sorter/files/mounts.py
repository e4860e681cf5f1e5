"""Tables of mounted drives."""


def read_mount_table(table: str) -> dict[str, str]:
    """Mount points and their file system types, from a file in the format of fstab."""
    try:
        with open(table, errors="surrogateescape") as lines:
            rows = [line.split() for line in lines if not line.startswith("#")]
    except OSError:
        return {}
    return {row[1].replace(r"\040", " "): row[2] for row in rows if len(row) > 2}
