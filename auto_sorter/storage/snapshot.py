"""A state and its arrays in the home's snapshot folder, each file with a checksum."""

import contextlib
import json
import os
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np

from auto_sorter.policy.arrays import Array
from auto_sorter.storage.home import drafting, read_bytes

_STATE = "learned.json"
_ENDING = ".array"


def load(folder: str) -> tuple[dict[str, Any], dict[str, Array]]:
    """Raises OSError or ValueError if any part is missing or damaged."""
    checksum, _, text = read_bytes(os.path.join(folder, _STATE)).partition(b"\n")
    if int(checksum) != zlib.crc32(text):
        raise ValueError(f"{_STATE} is damaged")
    state, arrays = json.loads(text), {}
    for name, (file, dtype, shape) in state.pop("arrays").items():
        data = np.fromfile(os.path.join(folder, file), np.uint8)
        if file != _file_name(name, data):
            with contextlib.suppress(OSError):  # Or else `save` would take it for sound.
                os.unlink(os.path.join(folder, file))
            raise ValueError(f"{file} is damaged")
        arrays[name] = data.view(dtype).reshape(shape)
    return state, arrays


def save(folder: str, state: Mapping[str, Any], arrays: Mapping[str, Array]) -> None:
    """The caller holds the lock. An array that is there already is not written again."""
    listed = {}
    for name, array in arrays.items():
        file = _file_name(name, array)
        listed[name] = file, array.dtype.str, array.shape
        if not os.path.exists(os.path.join(folder, file)):
            _write(os.path.join(folder, file), array.tobytes())
    text = json.dumps({**state, "arrays": listed}).encode()
    _write(os.path.join(folder, _STATE), b"%d\n%s" % (zlib.crc32(text), text))
    for file in set(os.listdir(folder)) - {entry[0] for entry in listed.values()}:
        if file.endswith(_ENDING):
            with contextlib.suppress(PermissionError):  # On Windows, while another process reads.
                os.unlink(os.path.join(folder, file))


def _file_name(name: str, array: Array) -> str:
    return f"{name}-{zlib.crc32(array.reshape(-1).view(np.uint8).data):08x}{_ENDING}"


def _write(path: str, data: bytes) -> None:
    with drafting(path, durable=False) as file:  # What a power cut spoils, the checksum tells.
        file.write(data)
