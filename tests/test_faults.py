"""Kills, full disks, damage and Ctrl-C. FSEL_KILLS=200 runs the long trial of kills."""

import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter

import duckdb
import pytest
from conftest import Cli, snapshot

import fsel

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs fork and signals")

KILLS = int(os.environ.get("FSEL_KILLS", "6"))
SHELL = [sys.executable, "-m", "duckdb_cli", "-csv", "-noheader", "-bail", "-init", "views.sql"]
WORDS = [a + b + c for a in "bkst" for b in ("ak", "em", "ut") for c in ("or", "ár")]
INPUTS = {
    **{f"grams/{n}.tsv": "".join(f"{w} x{n}\t{n + 3}\n" for w in WORDS) for n in range(4)},
    "words.tsv": "w1\tnoun\nw2\tverb\n",
    "a.mrg": "(S (NP (DT The) (NN rain)) (VP (VBZ falls)))",
    "a.conllu": "1\tA\ta\tDET\t_\t_\t2\tdet\t_\t_\n2\tház\tház\tNOUN\t_\t_\t0\troot\t_\t_\n\n",
    "chunks.txt": "".join(f"the DT B-NP\n{w} NN I-NP\nfalls VBZ O\n\n" for w in WORDS[:6]),
    "stems.tsv": "".join(f"{w}\t{int(w.endswith('or'))}\n" for w in WORDS[:6]),
    "novel.txt": "It was late. It was dark.",
    "reviews.csv": "label,text\n" + "".join(f"{w[0]},a {w} film\n" for w in WORDS),
    "table.csv": "sky,label\nsun,yes\nrain,no\nsun,yes\n",
    "data.svm": "1 1:1\n0 2:0.5\n",
}
FIRST = "ingest ldv IN/words.tsv --name first"  # into a store that does not exist yet
WRITES = [
    "ingest ngrams IN/grams --name new",
    FIRST,
    "features pos --diagnostics 3",
    "clean",
    "export pos --out OUT/pos.npz",
    "remove pos",
    "select pos --k 5 --out OUT/names.txt",
    "ingest ldv IN/words.tsv --replace",
    "ingest ptb IN/a.mrg --name new",
    "ingest szeged IN/a.conllu --name new",
    "ingest conll IN/chunks.txt --name new",
    "ingest stems IN/stems.tsv --name new",
    "ingest text IN/novel.txt",
    "ingest documents IN/reviews.csv --name new",
    "ingest table IN/table.csv --label label",
    "ingest svmlight IN/data.svm",
    "features elision --positions 2 --span 1",
    "features chunk --corpus conll --radius 1",
    "features tag --corpus conll",
    "features text",
    "features sql select(word)instance,label,(word[-1:])feature\tfrom\tlexicon",
    "evaluate pos --folds 2 --model nb-bernoulli",
    "sweep pos --methods chi2 --k 5,10 --folds 2 --model nb-bernoulli",
    "train pos --method chi2 --k 5 --model nb-bernoulli --out OUT/pos.model",
    "export --out OUT/all.duckdb",
]


class Bench:
    """A store with every kind of table, and a scratch copy of it to run commands on."""

    def __init__(self, folder, world):
        self.inputs, self.base, self.work = folder / "in", folder / "base", folder / "work"
        self.path, self.out = self.work / "store", self.work / "out"
        for name, text in INPUTS.items():
            (self.inputs / name).parent.mkdir(parents=True, exist_ok=True)
            (self.inputs / name).write_text(text, "utf-8")
        store = fsel.Store(self.base)
        world.fill(store)
        store.features_pos(diagnostics=6)  # leaves replaced parts for `clean`
        store.ingest_conll(self.inputs / "chunks.txt")
        store.ingest_stems(self.inputs / "stems.tsv")
        store.ingest_documents(self.inputs / "reviews.csv")
        store.select("pos", k=3)

    def reset(self, command=""):
        shutil.rmtree(self.work, ignore_errors=True)
        self.out.mkdir(parents=True)
        if command != FIRST:
            shutil.copytree(self.base, self.path)
        return fsel.Store(self.path)

    def arguments(self, command):
        command = command.replace("features pos", "features pos --labels ldv")
        folders = {"IN": self.inputs, "OUT": self.out}
        parts = (word.partition("/") for word in command.split(" "))
        return [f"{folders.get(head, head)}{slash}{rest}" for head, slash, rest in parts]

    def state(self):
        """Every row of every view."""
        with fsel.Store(self.path).connect() as db:
            return contents(db)

    def outputs(self):
        def read(file):
            if file.suffix != ".duckdb":
                return file.read_bytes()
            with duckdb.connect(file, read_only=True) as db:
                return contents(db)

        return {f.name: read(f) for f in self.out.iterdir() if not f.name.startswith(".fsel-")}


def contents(db):
    # A killed run uses up its number, and no two runs finish at the same time.
    steady = "columns(lambda c: c not in ('run', 'finished', 'summary'))"
    views = [name for (name,) in db.execute("show tables").fetchall()]
    return {
        v: Counter(map(repr, db.execute(f"select {steady} from {v}").fetchall())) for v in views
    }


@pytest.fixture(scope="module")
def bench(tmp_path_factory, world):
    return Bench(tmp_path_factory.mktemp("faults"), world)


@pytest.fixture(scope="module")
def forked(bench):
    """Run a command in a fresh process that has its imports behind it; see `serve`."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, __file__, bench.work], **pipes) as server:

        def run(command, **fault):
            arguments = [*bench.arguments(command), "--store", str(bench.path)]
            print(json.dumps({"arguments": arguments, **fault}), file=server.stdin, flush=True)
            return json.loads(server.stdout.readline())

        yield run


@pytest.mark.parametrize("place", range(min(KILLS, len(WRITES))), ids=WRITES.__getitem__)
def test_a_kill_leaves_the_former_state_or_the_new(bench, forked, capsys, record_property, place):
    command, rng = WRITES[place], random.Random(place)
    cli = Cli(bench.reset(command), capsys)
    former = bench.state()
    whole = forked(command)
    assert whole["status"] == 0, whole["said"]
    new, outputs = bench.state(), bench.outputs()
    for _ in range(place, KILLS, len(WRITES)):
        bench.reset(command)
        step, delay = rng.randint(1, whole["steps"]), rng.choice([0, rng.uniform(0, 0.002)])
        status = forked(command, step=step, delay=delay)["status"]
        assert status in (0, -signal.SIGKILL)
        if (bench.path / "views.sql").exists():  # before fsel has had a chance to repair it
            query = "; ".join(f"select count(*) from {view}" for view in former)
            shell = subprocess.run([*SHELL, "-c", query], cwd=bench.path, capture_output=True)
            counts = [[rows.total() for rows in state.values()] for state in (former, new)]
            assert list(map(int, shell.stdout.split())) in counts, shell.stderr
        found = bench.state()
        assert found in (former, new)
        assert all(outputs[name] == content for name, content in bench.outputs().items())
        if found == former or not command.startswith("remove"):
            cli(*bench.arguments(command), *["--replace"] * command.endswith("duckdb"))
            assert bench.outputs() == outputs
        outcome = "same" if former == new else "former" if found == former else "new"
        record_property("kill", f"{status} {outcome}")
        cli("clean", "--unfinished")
        assert len(list(bench.path.rglob("*.parquet"))) == len(list(cli.store.manifest().parts()))
        if found == former or former["runs"] == new["runs"]:  # else it has been recorded twice
            assert bench.state() == new


def test_an_interrupted_ingest_resumes(bench, forked, capsys):
    cli = Cli(bench.reset(), capsys)
    former, steps, new = cli.store.manifest(), forked(WRITES[0])["steps"], bench.state()
    for fault, status in ((signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)):
        bench.reset()
        stopped = forked(WRITES[0], step=steps // 2, signal=fault)
        assert (stopped["status"], stopped["said"].strip()) == (status, "")
        assert cli.store.manifest() == former
        assert cli.json("clean")["spared"] == 1
        cli(*bench.arguments(WRITES[0]))
        assert "Resuming" in cli.err
        assert bench.state() == new


def test_ctrl_c_ends_a_long_query(bench, forked):
    bench.reset()
    endless = "sql select(sum(hash(range)))from\trange(10000000000000)"
    stopped = forked(endless, step=0, delay=1, signal=signal.SIGINT)
    assert (stopped["status"], stopped["said"].strip()) == (130, "")


@pytest.mark.parametrize(
    ("command", "room"),
    [
        ("ingest ngrams IN/grams --name new", 300),
        ("ingest conll IN/chunks.txt --name new", 300),
        ("features pos --diagnostics 3", 300),
        ("remove pos", 300),
        ("export pos --out OUT/pos.parquet", 300),
        ("export --out OUT/all.duckdb", 20_000),
    ],
)
def test_a_full_disk(bench, forked, command, room):
    store = bench.reset()
    before = snapshot(store)
    failed = forked(command, room=room)
    assert failed["status"] == 1
    assert "The disk is full" in failed["said"].splitlines()[-1]
    assert snapshot(store) == before
    assert not any(bench.out.iterdir())


def spoil(store, name, table, at):
    file = store.path / store.entry(name).parts(table)[0].path
    data = bytearray(file.read_bytes())
    data[at] ^= 0xFF
    file.write_bytes(data)
    return file


@pytest.mark.parametrize(
    ("name", "table", "command"),
    [
        ("ngrams", "bigrams", "sql from\tbigrams"),
        ("pos", "instances", "select pos"),
        ("pos", "matrix_rows", "export pos --out OUT/pos.npz"),
        ("conll", "tokens", "features tag"),
        ("ldv", "lexicon", "export --out OUT/all.duckdb"),
    ],
)
def test_a_changed_byte_is_found(bench, capsys, name, table, command):
    cli = Cli(bench.reset(), capsys)
    file = spoil(cli.store, name, table, 40)
    message = cli.error(*bench.arguments(command))
    assert str(file) in message
    assert f"fsel remove {name}" in message
    assert "DAMAGED" in cli("status")


def test_a_large_part_is_checked_only_on_demand_or_failure(bench, capsys, monkeypatch):
    monkeypatch.setattr("fsel.store.damage.SMALL", 0)
    cli = Cli(bench.reset(), capsys)
    spoil(cli.store, "pos", "features", -1)
    assert not cli.store.status()["datasets"][0]["damaged"]
    assert cli.store.status(verify=True)["datasets"][0]["damaged"]
    assert "fsel remove pos" in cli.error("sql", "from features")


def test_paths_that_duckdb_cannot_take(bench):
    for name in ("a\\b[1]", "latin\udce9"):
        with pytest.raises(fsel.FselError, match="Rename the folder"):
            fsel.Store(bench.work / name)
    with pytest.raises(fsel.FselError, match="without \\?"):
        bench.reset().export(out=bench.out / "why?" / "all.duckdb")


def serve(folder):
    """For each request, fork and run a command, with a signal or a limit on file size.

    A step is a call that opens, renames, makes or deletes something in `folder`, counted from
    the first that changes anything. The signal comes `delay` seconds after the chosen step.
    """
    import resource
    import tempfile
    from importlib import import_module

    from fsel.cli import main

    for verb in vars(fsel.Store).values():
        if hasattr(verb, "module"):
            import_module(f"fsel.{verb.module}")
    import_module("filelock")

    def child(request, tell):
        steps = []

        def watch(event, arguments):
            if event not in ("open", "os.rename", "os.mkdir", "os.remove", "os.rmdir"):
                return
            if str(arguments[0]).startswith(folder) and (steps or event != "open"):
                steps.append(event)
                chosen = len(steps) == request.get("step")
                os.write(tell, b"!" if chosen else b".")
                if chosen and not request.get("delay"):
                    os.kill(os.getpid(), request.get("signal", signal.SIGKILL))

        signal.signal(signal.SIGINT, signal.default_int_handler)
        if "room" in request:
            resource.setrlimit(resource.RLIMIT_FSIZE, (request["room"], request["room"]))
        sys.addaudithook(watch)
        if request.get("step") == 0:
            os.write(tell, b"!")
        try:
            main(request["arguments"])
        except SystemExit as stop:
            return stop.code

    tempfile.gettempdir()
    for request in map(json.loads, sys.stdin):
        (hear, tell), (errors, stderr) = os.pipe(), os.pipe()
        if not (pid := os.fork()):
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            os.dup2(stderr, 2)
            sys.stderr = os.fdopen(2, "w", buffering=1)
            try:
                os._exit(child(request, tell))
            except BaseException:
                sys.excepthook(*sys.exc_info())
                os._exit(99)
        os.close(tell)
        os.close(stderr)
        steps = 0
        while mark := os.read(hear, 1):
            steps += 1
            if mark == b"!" and request.get("delay"):
                time.sleep(request["delay"])
                os.kill(pid, request.get("signal", signal.SIGKILL))
        os.close(hear)
        with os.fdopen(errors) as stream:
            said = stream.read()
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        print(json.dumps({"status": status, "steps": steps, "said": said}), flush=True)


if __name__ == "__main__":
    serve(sys.argv[1])
