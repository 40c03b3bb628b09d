"""Run the benchmarks, and print their Markdown tables."""

import argparse
import compileall
import hashlib
import re
import subprocess
import sys
import time

from benchmarks.cases import CASES
from benchmarks.harness import DATA, ROOT

QUICK = [
    *("demo", "books", "sweep", "all-chunks", "documents"),
    *("solver-quick", "solver-shapes-quick"),
]


def finished_folder():
    """Where the rows of finished cases are kept. Any change to the package gives another folder."""
    files = (
        path for path in sorted((ROOT / "fsel").rglob("*.*")) if "__pycache__" not in path.parts
    )
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in files))
    return DATA / "finished" / digest.hexdigest()[:12]


def run(name):
    """The case's rows, or None if it fails. It has a process of its own, for its peak memory."""
    command, rows = [sys.executable, "-m", "benchmarks.cases", name], []
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8", cwd=ROOT) as running:
        for row in running.stdout:
            print(row, end="", flush=True)
            rows.append(row)
    print(f"{name} took {time.perf_counter() - start:.0f} s.", file=sys.stderr)
    return None if running.returncode else "".join(rows)


def publish(header, rows):
    """Replace the manual's table that has this header."""
    table = re.compile(re.escape(header) + r"\n(\|.*\n)*")
    for page in (ROOT / "docs").glob("*.md"):
        page.write_text(table.sub(lambda _: f"{header}\n{rows}", page.read_text("utf-8")), "utf-8")


def parse_options():
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("cases", nargs="*", help=f"by default all: {' '.join(CASES)}")
    for flag, meaning in {
        "--quick": f"a short run: {' '.join(QUICK)}",
        "--resume": "keep the rows of the cases that have finished on this very code",
        "--write": "put each table whose cases have all finished in the manual",
    }.items():
        parser.add_argument(flag, action="store_true", help=meaning)
    options = parser.parse_args()
    if unknown := set(options.cases) - set(CASES):
        parser.error(f"no case is called {min(unknown)}. The cases are: {' '.join(CASES)}")
    return options


def main():
    options, finished = parse_options(), finished_folder()
    finished.mkdir(parents=True, exist_ok=True)
    compileall.compile_dir(ROOT / "fsel", quiet=1)  # as an installed package is
    whole = [name for name, case in CASES.items() if not case.only_quick]
    whole.sort(key=lambda name: CASES[name].function.__module__)  # whatever imports which first
    chosen = [*options.cases, *(QUICK if options.quick else [])] or whole
    failed = []
    for header in dict.fromkeys(CASES[name].header for name in chosen):
        print(f"\n{header}", flush=True)
        for name in (name for name in chosen if CASES[name].header == header):
            if options.resume and (finished / name).exists():
                print((finished / name).read_text("utf-8"), end="", flush=True)
            elif (rows := run(name)) is None:
                failed.append(name)
            else:
                (finished / name).write_text(rows, "utf-8")
        parts = [finished / name for name in whole if CASES[name].header == header]
        if options.write and all(part.exists() for part in parts):
            publish(header, "".join(part.read_text("utf-8") for part in parts))
    if failed:
        sys.exit(f"These cases failed: {' '.join(failed)}")


main()
