"""Ways to run fsel's commands."""

import json
import os
import subprocess
import sys
import time

import pytest

from fsel.cli import main
from fsel.runtime.progress import log

FSEL = [sys.executable, "-m", "fsel"]


class Cli:
    """Run commands in this process, on the test's store."""

    def __init__(self, store, capsys):
        self.store, self.capsys = store, capsys

    def run(self, *arguments):
        self.capsys.readouterr()
        handlers, level = log.handlers[:], log.level
        with pytest.raises(SystemExit) as stop:
            main([*map(str, arguments), "--store", str(self.store.path)])
        log.handlers, log.level = handlers, level
        self.out, self.err = self.capsys.readouterr()
        return stop.value.code

    def __call__(self, *arguments):
        assert self.run(*arguments) == 0, self.err
        return self.out

    def json(self, *arguments):
        return json.loads(self(*arguments, "--json"))

    def error(self, *arguments):
        assert self.run(*arguments) != 0
        assert not self.out
        return self.err


def process(*arguments, **options):
    """Run a command as a process of its own."""
    return subprocess.run([*FSEL, *map(str, arguments)], capture_output=True, text=True, **options)


posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and named pipes")


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def python(code, **options):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, capture_output=True, text=True, check=True, **options)
