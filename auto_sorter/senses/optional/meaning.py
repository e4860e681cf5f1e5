"""The embedding model: where it is kept, how it gets there, and what it is shown."""

import os
import platform
import re
from importlib.util import find_spec
from pathlib import Path

from auto_sorter.errors import SorterError
from auto_sorter.senses.content import Content
from auto_sorter.senses.facts.vocabulary import plain, vocabulary
from auto_sorter.senses.names import split_name

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"

_TOKENIZER = "tokenizer.json"
_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_HUB_NAME = r"\w[\w.-]*/\w[\w.-]*"
_OPENING_CHARACTERS = 200
_NO_EXTRA = (
    'Meaning needs its extra and Python 3.14; run `pip install ".[meaning]"` in the source folder.'
)
_NO_BUILD = "Meaning cannot run on an Intel Mac; run `auto-sorter senses meaning off`."


def meaning_problem(model: str) -> str | None:
    """What is missing before `model`, a Hugging Face name or a folder, can be used."""
    if not _has_extra():
        is_intel_mac = platform.system() == "Darwin" and platform.machine() == "x86_64"
        return _NO_BUILD if is_intel_mac else _NO_EXTRA
    if model_files(model):
        return None
    if _is_hub_name(model):
        return f"The model {model} is not downloaded; run `auto-sorter senses meaning on`."
    return f"{model} is not a folder with {_TOKENIZER} and model.onnx; check the setting `meaning`."


def model_files(model: str) -> tuple[str, str] | None:
    """The paths of the tokenizer and of the weights, if both are on this machine."""
    folder = _folder(model)
    for weights in _WEIGHTS:
        paths = str(folder / _TOKENIZER), str(folder / weights)
        if all(map(os.path.isfile, paths)):
            return paths
    return None


def can_download(model: str) -> bool:
    """Whether `download` would go to the network."""
    return _is_hub_name(model) and not model_files(model) and _has_extra()


def download(model: str) -> None:
    """Fetch a model from Hugging Face, unless it is here. Nothing else uses the network."""
    if can_download(model):
        try:
            _fetch(model)
        except Exception as error:  # The client raises its HTTP library's errors as they are.
            raise SorterError(
                f"Could not download {model} ({type(error).__name__}); check the name and the"
                " connection, or set `meaning` to a folder that holds an ONNX model."
            ) from error
    if problem := meaning_problem(model):
        raise SorterError(problem)


def describe(name: str, content: Content) -> str:
    """The text that stands for a file: its name, its title and its opening words."""
    titles = (content.metadata.get(key, "") for key in ("title", "subject", "genre"))
    parts = plain_words(split_name(name)[0]), *titles, content.text[:_OPENING_CHARACTERS]
    return ". ".join(filter(None, map(_without_dates, parts)))


def plain_words(name: str) -> str:
    """`Bills/gasAndPower_2024` as a model expects to read it: `Bills gas And Power 2024`."""
    return " ".join(re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)))


def _without_dates(text: str) -> str:
    """To a model, a bill for March is as near to `Holiday` as to `Utilities`."""
    months = vocabulary().months
    words = ((word, plain(word.strip(".,:;()"))) for word in text.split())
    return " ".join(word for word, bare in words if bare not in months and not bare[:1].isdigit())


def _fetch(model: str) -> None:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError

    hf_hub_download(model, _TOKENIZER, local_dir=_folder(model))
    for weights in _WEIGHTS:
        try:
            hf_hub_download(model, weights, local_dir=_folder(model))
            return
        except EntryNotFoundError:
            if weights == _WEIGHTS[-1]:
                raise


def _has_extra() -> bool:
    return all(map(find_spec, ("onnxruntime", "tokenizers", "huggingface_hub")))


def _is_hub_name(model: str) -> bool:
    return re.fullmatch(_HUB_NAME, model) is not None and not os.path.isdir(model)


def _folder(model: str) -> Path:
    if not _is_hub_name(model):
        return Path(os.path.abspath(os.path.expanduser(model)))
    from platformdirs import user_cache_path

    return user_cache_path("auto-sorter", appauthor=False) / "models" / model
