"""Calling a function under the Python that FSEL_PEER_PYTHON names.

adelie and abess have no build for fsel's Python, and adelie needs NumPy 1. What is called there may
not import fsel.
"""

import os
import pickle
import subprocess
import sys
import threading
from functools import cache

from benchmarks.harness import ROOT

PROTOCOL = 4  # NumPy 1 cannot read NumPy 2's arrays in protocol 5
_TURN = threading.Lock()  # fsel's folds call from several threads


def call(function, *arguments):
    with _TURN:
        worker = _worker()
        pickle.dump((function, arguments), worker.stdin, PROTOCOL)
        worker.stdin.flush()
        return pickle.load(worker.stdout)


@cache
def _worker():
    """One process serves all calls, since adelie takes seconds to load."""
    if not (python := os.environ.get("FSEL_PEER_PYTHON")):
        sys.exit("Set FSEL_PEER_PYTHON to a Python with adelie and abess; see docs/performance.md.")
    command = [python, "-m", __name__]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=ROOT)


def _serve():
    with os.fdopen(os.dup(1), "wb") as replies:
        os.dup2(2, 1)  # what a peer prints must not end up among the replies
        while sys.stdin.buffer.peek():
            function, arguments = pickle.load(sys.stdin.buffer)
            pickle.dump(function(*arguments), replies, PROTOCOL)
            replies.flush()


if __name__ == "__main__":
    _serve()
