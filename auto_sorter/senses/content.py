"""What reading a file gives."""

import msgspec


class Content(msgspec.Struct, omit_defaults=True):
    """The text and metadata of one file. Empty for a file that has none or cannot be read."""

    text: str = ""
    # Keys: title, author, editor, producer, program, page_size, pages, camera, pixels, artist,
    # album, genre, sender, subject, keywords; the document's own date and time, and when it was
    # last saved, in ISO 8601.
    metadata: dict[str, str] = {}
    extension: str = ""  # The real type, such as "pdf", where the name has no ending.
    problem: str = ""  # Why the contents were not read.
