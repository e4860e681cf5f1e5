"""The starter rules and the schema, which lie in this package."""

import os


def shipped(name: str) -> bytes:
    with open(os.path.join(os.path.dirname(__file__), name), "rb") as file:
        return file.read()
