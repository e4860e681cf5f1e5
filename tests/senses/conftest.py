import subprocess

import pytest

from auto_sorter.senses.readers import Readers


@pytest.fixture
def readers():
    with Readers() as readers:
        yield readers


@pytest.fixture(scope="module")
def shared_readers():
    with Readers() as readers:
        yield readers


@pytest.fixture
def read(shared_readers):
    return lambda path, **options: shared_readers.read(str(path), **options)


@pytest.fixture
def no_worker(monkeypatch):
    monkeypatch.setattr(subprocess, "Popen", lambda *_, **__: pytest.fail("a worker started"))
    return Readers()
