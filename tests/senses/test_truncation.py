import io
import random

import pytest
from PIL import Image
from support import samples

from auto_sorter.senses.truncation import is_cut_short


def noisy_picture(path):
    Image.frombytes("L", (64, 64), random.Random(0).randbytes(4096)).save(path, comment=b"\xff\xd9")
    return path


MAKERS = {
    "a.pdf": lambda path: samples.pdf(path, "words"),
    "a.zip": lambda path: samples.archive(path, {"a": "words"}),
    "a.mp4": lambda path: samples.video(path, 0),
    "a.jpg": noisy_picture,
    "a.png": noisy_picture,
}


@pytest.mark.parametrize("name", MAKERS)
def test_a_lost_end_shows_and_a_trailer_does_no_harm(read, tmp_path, name):
    path = MAKERS[name](tmp_path / name)
    data = path.read_bytes()
    for trailer in (b"", bytes(3000), b"\n<!-- served in 3 ms -->\n"):
        assert not is_cut_short(io.BytesIO(data + trailer))
    for length in range(20, len(data) - 12, 7):
        assert is_cut_short(io.BytesIO(data[:length])), length
    assert not read(path).is_cut_short
    path.write_bytes(data[:-30])
    assert (read(path).is_cut_short, read(path).is_whole) == (True, False)


def test_a_file_of_another_format_is_not_called_cut_short():
    assert not any(is_cut_short(io.BytesIO(data)) for data in (b"", b"words", bytes(99)))
