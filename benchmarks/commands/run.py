"""Time each job as a command, as a call of the Python API, and by its peer."""

from importlib import import_module
from pathlib import Path

from benchmarks.commands import inputs
from benchmarks.commands.jobs import jobs
from benchmarks.harness import case, clocked, fastest, fsel, line, script

SCALES = (1, 10)
STEADY = 2  # seconds; a shorter process is run twice
HEADER = (
    "| Command | Peer or baseline | s | MB | Ratio | API | 10x: s | MB | Peer MB | Ratio | API |\n"
    "|---|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|"
)


def call(store, method, *arguments):
    import fsel

    *positional, options = (
        arguments if arguments and type(arguments[-1]) is dict else (*arguments, {})
    )
    if method == "predict":  # its file has come through JSON, and a string would be a text
        positional[1] = Path(positional[1])
    getattr(fsel.Store(store), method)(
        *[positional] if method == "shell" else positional, **options
    )


def by_api(store, job, options, before):
    """The faster of two calls, which leaves out the loading of libraries."""
    seconds = []
    for _ in range(2):
        if before:
            call(store, *before)
        seconds.append(clocked(lambda: call(store, *job, options), 1)[0])
    return min(seconds)


def by_peer(calls, name, *arguments):
    module, function = name.split(".")
    work = getattr(import_module(f"benchmarks.commands.{module}"), function)(*arguments)
    return clocked(work, calls)[0]


def measure(job, store):
    def command():
        if job.before:
            script(call, store, *job.before)
        return fsel(store, *job.command())

    api = script(by_api, store, job.call, job.options, job.before).json  # this one compiles
    ours = fastest(command, 2, enough=STEADY)
    peer = fastest(lambda: script(by_peer, 1, *job.peer), 2, enough=STEADY)
    warm = peer if peer.json > 2 else script(by_peer, 2, *job.peer)  # late imports would show
    return ours, peer, peer.seconds / ours.seconds, warm.json / api


@case(HEADER)
def commands(scratch):
    by_scale = []
    for scale in SCALES:
        (out := scratch / str(scale)).mkdir()
        by_scale.append(
            [(job, out / "store") for job in jobs(script(inputs.usual, scale).json, str(out))]
        )
    for (job, small), (larger, large) in zip(*by_scale, strict=True):
        cells = [f"`{job.title}`".replace(" (", "` (").replace(")`", ")"), job.peer_name]
        for each, store in ((job, small), (larger, large)):
            ours, peer, ratio, api = measure(each, store)
            memory = [f"{timing.megabytes:.0f}" for timing in (ours, peer)[: 1 + (store is large)]]
            cells += [f"{ours.seconds:.2f}", *memory, f"**{times(ratio)}**", times(api)]
        line(*cells)


def times(ratio):
    return f"{ratio:.0f}" if ratio >= 10 else f"{ratio:.2g}" if ratio < 1 else f"{ratio:.1f}"
