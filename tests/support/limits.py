"""Try a stated limit at its real size, in a process with a cap on memory and time."""

import gzip
import subprocess
import sys

import pytest

MEGABYTES, SECONDS = 1600, 120  # a file may fill 1 GiB before it is known to be too large
WATCHED = """
import os, re, sys, threading, time
import numpy as np, polars as pl, scipy.sparse as sp, fsel

def watch():
    while int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) < {} * 1024:
        time.sleep(0.02)
    print("over the cap on memory", flush=True)
    os._exit(1)

threading.Thread(target=watch, daemon=True).start()
store, file = fsel.Store(sys.argv[1]), sys.argv[2]
try:
    print({})
except fsel.FselError as error:
    print(error)
"""


def repeated(unit, megabytes):
    """Gzip members add up, so a huge file costs one megabyte of compressing."""
    return gzip.compress((unit * (1 << 20))[: 1 << 20].encode()) * megabytes


def capped(tmp_path, call, name, data):
    if sys.platform != "linux":
        pytest.skip("reads /proc")
    (file := tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    code = WATCHED.replace("{}", str(MEGABYTES), 1).replace("{}", call)
    command = [sys.executable, "-c", code, tmp_path / "store", file]
    run = subprocess.run(command, capture_output=True, text=True, timeout=SECONDS)
    assert run.returncode == 0, run.stdout + run.stderr
    return run.stdout
