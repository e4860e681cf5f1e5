"""The worker process: one JSON request a line in, one JSON answer a line out."""

import gc
import json
import os
import threading
from importlib import import_module
from queue import SimpleQueue

from auto_sorter.senses.worker.confinement import confine, end_in, end_with_children
from auto_sorter.senses.worker.extract import describe_failure

_GRACE_SECONDS = 2


def serve() -> None:
    confine()
    gc.set_threshold(20_000)  # Reading makes many small objects, and little garbage.
    # The pipes move to private descriptors, where no library can print into them.
    requests, answers = os.dup(0), os.fdopen(os.dup(1), "w")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    waiting: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, waiting), daemon=True).start()
    while True:
        job, arguments, seconds = json.loads(waiting.get())
        # The parent keeps the time. This ends a parser that hangs with the GIL after it has died.
        end_in((seconds or 60) + _GRACE_SECONDS)
        module, function = job.rsplit(".", 1)
        try:
            answer = getattr(import_module(f"auto_sorter.senses.{module}"), function)(*arguments)
        except Exception as error:
            answer = {"problem": describe_failure(error)}
        end_in(0)
        if seconds:  # Otherwise nobody waits for an answer.
            print(json.dumps(answer), file=answers, flush=True)


def _listen(descriptor: int, waiting: SimpleQueue[bytes]) -> None:
    for line in os.fdopen(descriptor, "rb"):
        waiting.put(line)
    end_with_children()  # The parent is gone.
