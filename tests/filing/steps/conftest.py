from pathlib import Path

import pytest
from support.world import always, contents

from auto_sorter.files.trash import trash_folder


@pytest.fixture
def filing(world):
    """`filing(*steps)` gives a sorter whose one rule sends all to Filed and takes these steps."""

    def configured(*steps, **more):
        world.configure(always("name", "*", "Filed", then=list(steps)) | more)
        sorter = world.sorter()
        sorter.rules.allow(sorter.rules.waiting_for_approval())
        sorter.file = lambda path: sorter.apply(sorter.propose(path))
        return sorter

    return configured


@pytest.fixture
def trashed(world):
    return lambda: contents(Path(trash_folder(str(world.home))))
