"""Reading untrusted files, in worker processes with limits on time, size and memory."""

import os
import stat
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any, Self

import msgspec

from auto_sorter.errors import SorterError
from auto_sorter.senses.content import Content
from auto_sorter.senses.formats import (
    DEEP_CHARACTERS,
    FORMAT_BY_ENDING,
    OPENING_CHARACTERS,
    UNLIMITED_FORMATS,
)
from auto_sorter.senses.kinds import kind_of
from auto_sorter.senses.names import ending_of
from auto_sorter.senses.placeholders import is_placeholder
from auto_sorter.senses.secrets import is_secret_path
from auto_sorter.senses.worker.process import Worker

OPENING_SECONDS = 5.0
DEEP_SECONDS = 20.0
OCR_SECONDS = 30.0
LARGEST_FILE_BYTES = 2**30
_MODEL_SECONDS = 30.0
_LABEL_SECONDS = 0.04
_MOST_WORKERS = 4
_READ_AHEAD_FILES = 512
_FILES_PER_BATCH = 32
_KINDS_WITHOUT_TEXT = ("audio", "font", "installer", "program", "model")


class Readers:
    """Gives the `Content` of files. Reading never raises: see `Content.problem`."""

    def __init__(self) -> None:
        self._idle: list[Worker] = []
        self._lock = threading.Lock()
        # The model has a worker of its own, so that a bad file does not cost its cached vectors.
        self._model_worker = Worker()
        self._model_lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def read(self, path: str, *, deep: bool = False) -> Content:
        """The opening of a file or, if `deep`, all of it up to `DEEP_CHARACTERS`."""
        with self._worker() as worker:
            return _read(worker, [path], deep)[0]

    def read_many(self, paths: Sequence[str], *, deep: bool = False) -> Iterator[Content]:
        """`read` for each path, in order, on several cores. May be abandoned at any point."""
        from concurrent.futures import ThreadPoolExecutor

        busy: set[Worker] = set()

        abandoned = threading.Event()

        def read_batch(batch: Sequence[str]) -> list[Content]:
            with self._worker() as worker:
                with self._lock:
                    busy.add(worker)
                try:
                    return _read(worker, batch, deep, abandoned.is_set)
                finally:
                    with self._lock:
                        busy.remove(worker)

        workers = min(os.process_cpu_count() or 1, _MOST_WORKERS)
        size = max(1, min(_FILES_PER_BATCH, len(paths) // (4 * workers)))
        threads = ThreadPoolExecutor(workers)
        batches = (paths[start : start + size] for start in range(0, len(paths), size))
        started = (threads.submit(read_batch, batch) for batch in batches)
        try:
            ahead = deque(islice(started, _READ_AHEAD_FILES // size))
            while ahead:
                ahead.extend(islice(started, 1))
                yield from ahead.popleft().result()
        finally:
            abandoned.set()
            threads.shutdown(wait=False, cancel_futures=True)
            with self._lock:  # Or a worker could pass to another reader before it is killed.
                for worker in busy:
                    worker.kill()
            threads.shutdown()

    def warm(self, path: str, *, even_if_unread: bool = False) -> None:
        """Start a worker and its imports for this file, without waiting for either."""
        if even_if_unread or _without_opening(path) is None:
            with self._worker() as worker:
                worker.tell("worker.extract.warm", _ending(path))

    def ocr(self, path: str) -> Content:
        """As `read`, with the text that tesseract finds on a picture or a PDF's first page."""
        from auto_sorter.senses.optional.ocr import find_tesseract, ocr_problem

        content = self.read(path)
        if content.problem or not content.metadata.keys() & {"pixels", "page_size"}:
            return content
        if not (tesseract := find_tesseract()):
            content.problem = ocr_problem() or ""
            return content
        arguments = os.path.abspath(path), tesseract, DEEP_CHARACTERS
        with self._worker() as worker:
            answer = worker.ask("optional.recognise.recognise", *arguments, seconds=OCR_SECONDS)
        return _with_scan(content, msgspec.convert(answer, Content))

    def similarities(self, model: str, text: str, labels: Sequence[str]) -> list[float]:
        """How near in meaning `text` is to each folder path, -1 to 1. Never uses the network."""
        from auto_sorter.senses.optional.meaning import meaning_problem, model_files

        if problem := meaning_problem(model):
            raise SorterError(problem)
        arguments = model_files(model), text.encode(errors="replace").decode(), list(labels)
        seconds = _MODEL_SECONDS + _LABEL_SECONDS * len(labels)
        with self._model_lock:
            answer = self._model_worker.ask(
                "optional.embedding.similarities", *arguments, seconds=seconds
            )
        if "problem" in answer:
            raise SorterError(
                f"The model {model} did not run ({answer['problem']}); choose another in the"
                " setting `meaning`."
            )
        return list(answer["cosines"])

    def close(self) -> None:
        """Stop the workers. A later read starts them again."""
        with self._lock:
            idle, self._idle = self._idle, []
        for worker in idle:
            worker.stop()
        with self._model_lock:
            self._model_worker.stop()

    @contextmanager
    def _worker(self) -> Iterator[Worker]:
        with self._lock:
            worker = self._idle.pop() if self._idle else Worker()
        try:
            yield worker
        finally:
            with self._lock:
                self._idle.append(worker)


def _with_scan(content: Content, scan: Content) -> Content:
    if scan.is_private:
        return msgspec.structs.replace(scan, extension=content.extension)
    if not scan.text:
        return msgspec.structs.replace(content, problem=scan.problem)
    facts = content.facts
    if "pages" in content.metadata or scan.facts.doctype:  # Not a photo with a signpost in it.
        # The date on the paper comes before the day on which it was scanned or photographed.
        facts = scan.facts if scan.facts.date else scan.facts._replace(date=facts.date)
    is_whole = scan.is_whole and content.metadata.get("pages", "1") == "1"
    return msgspec.structs.replace(content, text=scan.text, facts=facts, is_whole=is_whole)


def _read(
    worker: Worker,
    paths: Sequence[str],
    deep: bool,
    is_abandoned: Callable[[], bool] = lambda: False,
) -> list[Content]:
    limit = DEEP_CHARACTERS if deep else OPENING_CHARACTERS
    seconds = DEEP_SECONDS if deep else OPENING_SECONDS
    unopened = [_without_opening(path) for path in paths]
    calls = [
        (os.path.abspath(path), _ending(path), limit)
        for path, content in zip(paths, unopened, strict=True)
        if content is None
    ]
    answers: list[dict[str, Any]] = []
    while rest := calls[len(answers) :]:  # A file that ends the worker costs only itself.
        if is_abandoned():
            return []
        for ending in {ending for _, ending, _ in rest}:
            worker.prepare("worker.extract.warm", ending)  # Not at the cost of a file's time.
        answers += worker.ask_each("worker.extract.read", rest, seconds)
    read = iter(msgspec.convert(answers, list[Content]))
    return [next(read) if content is None else content for content in unopened]


def _without_opening(path: str) -> Content | None:
    """The content of a file that is not to be opened; None for one that is."""
    name = os.path.basename(path)
    try:
        status = os.lstat(path)
    except (OSError, ValueError) as error:
        return Content(problem=getattr(error, "strerror", None) or "not a valid path")
    if is_placeholder(name, status):
        return Content(problem="kept in the cloud")
    if is_secret_path(os.path.abspath(path)):
        return Content(problem="may hold keys or passwords", is_private=True)
    if stat.S_ISDIR(status.st_mode):
        return None
    if not stat.S_ISREG(status.st_mode):
        return Content(problem="not a regular file")
    ending = _ending(path)
    if status.st_size == 0 or (ending and ending not in FORMAT_BY_ENDING):
        return Content(is_whole=status.st_size == 0 or kind_of(ending) in _KINDS_WITHOUT_TEXT)
    if (
        status.st_size > LARGEST_FILE_BYTES
        and FORMAT_BY_ENDING.get(ending) not in UNLIMITED_FORMATS
    ):
        return Content(problem=f"larger than {LARGEST_FILE_BYTES // 2**30} GiB")
    return None


def _ending(path: str) -> str:
    return ending_of(os.path.basename(path))
