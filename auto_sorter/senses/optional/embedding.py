"""The worker's side of meaning: sentence vectors from an ONNX model."""

import os
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from auto_sorter.senses.optional.meaning import plain_words

_MOST_TOKENS = 128
_CACHED_FOLDERS = 20_000


class _Model:
    def __init__(self, tokenizer_path: str, weights_path: str) -> None:
        # ONNX Runtime reports to its maker unless it is told not to, before it loads.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        onnxruntime.disable_telemetry_events()
        tokenizer = Tokenizer.from_file(tokenizer_path)
        tokenizer.padding = None
        tokenizer.truncation = Truncation(max_length=_MOST_TOKENS)
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            weights_path, options, providers=["CPUExecutionProvider"]
        )
        self.folder_vector = lru_cache(_CACHED_FOLDERS)(self._folder_vector)

    def vector(self, text: str) -> NDArray[np.float32]:
        """The mean of the text's token vectors, at unit length."""
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        known = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        inputs = {wanted.name: known[wanted.name] for wanted in self._session.get_inputs()}
        tokens = self._session.run(None, inputs)[0]
        total: NDArray[np.float32] = tokens.reshape(-1, tokens.shape[-1]).sum(axis=0)
        return total / (float(np.linalg.norm(total)) or 1.0)

    def _folder_vector(self, path: str) -> NDArray[np.float32]:
        """Half for the folder's own name, which a common word like `Documents` would drown."""
        name = os.path.basename(path)
        return (self.vector(plain_words(path)) + self.vector(plain_words(name))) / 2


_model = lru_cache(1)(_Model)


def similarities(files: list[str], text: str, labels: list[str]) -> dict[str, object]:
    model = _model(*files)
    vector = model.vector(text)
    return {"cosines": [float(vector @ model.folder_vector(label)) for label in labels]}
