"""What reading a file gives."""

import msgspec

from auto_sorter.senses.facts import Facts


class Content(msgspec.Struct, omit_defaults=True):
    """The text and metadata of one file. Empty for a file that has none or cannot be read."""

    text: str = ""
    # Keys: title, author, editor, producer, program, page_size, pages, camera, pixels, artist,
    # album, genre, sender, subject, keywords; the document's own date and time, and when it was
    # last saved, in ISO 8601.
    metadata: dict[str, str] = {}
    extension: str = ""  # The real type, such as "pdf", where the name has no ending.
    problem: str = ""  # Why the contents were not read.
    # All the text that the file holds is in `text`. If not, a word's absence proves nothing.
    is_whole: bool = False
    is_private: bool = False  # It holds secrets, by its name or its structure; `text` is empty.
    is_cut_short: bool = False  # Its format shows that the end is missing.
    facts: Facts = Facts()  # From the opening alone. `FileReader.facts` also weighs the name.
