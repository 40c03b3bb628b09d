"""A program that runs fsel's commands with a fault. The `forked` fixture starts it."""

import json
import os
import pkgutil
import signal
import sys
import time

import fsel


def serve(folder):
    """For each request, fork and run a command, with a signal or a limit on file size.

    A step is a call that opens, renames, makes or deletes something in `folder`, counted from
    the first that changes anything. The signal comes `delay` seconds after the chosen step.
    """
    import resource
    import tempfile
    from importlib import import_module

    from fsel.cli import main

    for module in pkgutil.walk_packages(fsel.__path__, "fsel."):
        if module.name.split(".")[1] in ("cli", "commands", "ingest", "features", "store"):
            import_module(module.name)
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

        # A parent run with `nohup` or `&` hands down an ignored SIGINT.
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
