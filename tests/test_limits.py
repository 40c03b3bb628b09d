"""Each stated limit at its real size, in a process with a cap on memory and time."""

import gzip
import subprocess
import sys
import tarfile

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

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
WORD = "<w>{}<ana><msd><mscat>[Tf]</mscat></msd></ana></w>"
LAUGHS = "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 10}">' for n in range(9))


def repeated(unit, megabytes):
    """Gzip members add up, so a huge file costs one megabyte of compressing."""
    return gzip.compress((unit * (1 << 20))[: 1 << 20].encode()) * megabytes


def huge_tar():
    member = tarfile.TarInfo("a.txt")
    member.size = 1100 << 20
    return gzip.compress(member.tobuf()) + repeated("a", 1101)


def chain(length):
    return "".join(f"{n + 1}\ta\ta\tNOUN\t_\t_\t{n}\tnmod\t_\t_\n" for n in range(length))


def xml(inside, entities=""):
    return f"<!DOCTYPE t [{entities}]><t><s>{inside}</s></t>"


FILES = {
    "line": ("ngrams", "f", lambda: repeated("a", 5000), "limit of 64 MiB"),
    "svmlight line": ("svmlight", "f", lambda: repeated("1", 5000), "limit of 64 MiB"),
    "word": ("text", "f", lambda: repeated("a", 5000), "64 million characters"),
    "file": ("ldv", "f", lambda: repeated("a n\n", 5000), "limit of 1 GiB"),
    "tar": ("documents", "f.tgz", huge_tar, "over 1 GiB"),
    "count": ("ngrams", "f", lambda: "a\t" + "9" * 18, "17 digits"),
    "index": ("svmlight", "f", lambda: "1 50000001:1", "limit of 50,000,000"),
    "cells": (
        "table",
        "f.csv",
        lambda: "a," * 30_000 + "b" + "\n1,2" * 30_000,
        "100,000,000 cells",
    ),
    "tree": ("ptb", "f", lambda: "(S " * 10**6 + "(N a)" + ")" * 10**6, "limit of 1000 levels"),
    "deepest tree": ("ptb", "f", lambda: "(S " * 999 + "(N a)" + ")" * 999, "'tokens': 1"),
    "dependencies": ("conll", "f", lambda: chain(2001), "limit of 2000 tokens"),
    "longest dependencies": ("conll", "f", lambda: chain(2000), "'tokens': 2000"),
    "xml": ("szeged", "f", lambda: xml("<NP>" * 5000 + "</NP>" * 5000), "depth"),
    "entities": (
        "szeged",
        "f",
        lambda: xml(WORD.format("&a9;"), f'<!ENTITY a0 "ha">{LAUGHS}'),
        "entity",
    ),
    "json": ("ldv", "f.json", lambda: "[" * 10**6, "too deep"),
}
CALLS = {
    "columns": (
        "store.features_matrix(sp.csr_array((2, 50_000_001)), 'ab')",
        "limit of 50,000,000",
    ),
    "classes": (
        "store.features_matrix(sp.eye(6000), range(6000)) and store.evaluate('matrix')",
        "limit of 5,000",
    ),
    "frame": (
        "store.ingest_table(pl.select(**dict.fromkeys('abcdefghijk', pl.repeat(True, 10**7))))",
        "100,000,000 cells",
    ),
    "elision": (
        "store.ingest_stems(file) and store.features_elision(span=10)",
        "600,000,000 cells",
    ),
}


def capped(tmp_path, call, name, data):
    (file := tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    code = WATCHED.replace("{}", str(MEGABYTES), 1).replace("{}", call)
    command = [sys.executable, "-c", code, tmp_path / "store", file]
    run = subprocess.run(command, capture_output=True, text=True, timeout=SECONDS)
    assert run.returncode == 0, run.stdout + run.stderr
    return run.stdout


@pytest.mark.parametrize("limit", FILES)
def test_a_file_at_a_limit(tmp_path, limit):
    reader, name, make, message = FILES[limit]
    assert message in capped(tmp_path, f"store.ingest_{reader}(file)", name, make())


@pytest.mark.parametrize("limit", CALLS)
def test_a_dataset_past_a_limit(tmp_path, limit):
    call, message = CALLS[limit]
    assert message in capped(tmp_path, call, "stems", "csipkebokor\t1\nmotor\t0\n")


def test_an_entity_cannot_bring_in_a_file(store, write):
    entity = f'<!ENTITY x SYSTEM "{write("secret", "hidden")}">'
    store.ingest_szeged(write("a.xml", xml(WORD.format("&x;"), entity)))
    assert store.sql("select form from tokens").item() == "&x;"
