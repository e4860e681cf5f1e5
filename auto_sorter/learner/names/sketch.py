"""What is kept of a document to find like ones: keyed bits, from which no text can be read."""

import hashlib
import re
from functools import lru_cache, reduce
from itertools import repeat
from operator import or_

SKETCH_BITS = 768
_WORDS = 80


def keyed_hash(text: str, key: bytes) -> bytes:
    data = text.encode(errors="replace")
    return hashlib.blake2s(data, key=key[:32], digest_size=4, person=b"names").digest()


def sketch_of(opening: str, key: bytes) -> int:
    """A bit for each of the first words. Like files share most of theirs."""
    words = list(dict.fromkeys(opening.lower().split()))[:_WORDS]
    return reduce(or_, map(_bits, words, repeat(key)), 0)


@lru_cache(10_000)  # Most words recur, and hashing them was a quarter of explaining a name.
def _bits(word: str, key: bytes) -> int:
    if not word.isalpha() and re.search(r"\b20\d\d\b", word):
        return 0  # Dates would set a sender's files apart.
    second, first = divmod(int.from_bytes(keyed_hash(word, key)), SKETCH_BITS)
    # A long number gets two bits, as it may be all that tells two accounts apart.
    is_long_number = word[-4:].isdecimal() and len(word) > 3
    return 1 << first | is_long_number << second % SKETCH_BITS
