"""What all commands share: `--store`, `--json`, the option groups, and printing the result."""

import inspect
import json
import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields
from typing import Annotated, Any

import typer

from fsel.runtime.progress import log
from fsel.spec.options import flag

Command = Callable[..., Any]
_KEYWORD = inspect.Parameter.KEYWORD_ONLY
GRACE_SECONDS = 2.0  # for tidying up after Ctrl-C

Name = Annotated[str, typer.Option("--name", help="Its name in the store.")]
MaybeName = Annotated[str | None, typer.Option("--name", help="Its name in the store.")]
Encoding = Annotated[str, typer.Option(help="The files' encoding, such as iso-8859-2.")]
Columns = Annotated[
    str | None, typer.Option(metavar="A,B", help="The columns, as form,_,tag,chunk; else inferred.")
]
Label = Annotated[str | None, typer.Option(metavar="COLUMN", help="The column of labels.")]
TextColumn = Annotated[str | None, typer.Option(metavar="COLUMN", help="The column of texts.")]
DatasetName = Annotated[str, typer.Argument(metavar="DATASET", help="As `fsel status` lists it.")]
_Store = Annotated[
    str | None,
    typer.Option("--store", metavar="DIR", help="The store; default $FSEL_STORE or ./fsel-store."),
]
_Json = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]


def group(text: str) -> typer.Typer:
    # Plain help: Rich's takes longer to import than all the rest of `fsel --help`.
    return typer.Typer(
        help=text,
        rich_markup_mode=None,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"max_content_width": 100},
    )


def command(
    app: typer.Typer,
    show: Callable[[Any], str],
    *groups: type,
    without: tuple[str, ...] = (),
    **settings: Any,
) -> Callable[[Command], Command]:
    """Register a function of (store, ...). `show` words its result; `groups` add their flags."""

    def register(function: Command) -> Command:
        own = inspect.signature(function).parameters
        shared = [f for each in groups for f in fields(each) if f.name not in without]

        def run(store: str | None, as_json: bool, **arguments: Any) -> None:
            from fsel.api import Store

            for each in shared:  # pass on only what was asked for, which is what a run records
                if arguments[each.name] == each.default:
                    del arguments[each.name]
            if "as_json" in own:
                arguments["as_json"] = as_json
            opened = Store(store)
            with _interruptible(), opened.diagnosing():
                result = function(opened, **arguments)
            text = json.dumps(result, default=_plain, allow_nan=False) if as_json else show(result)
            if text:
                print(text)
            sys.stdout.flush()

        flags = [p for name, p in own.items() if name not in ("store", "as_json", "options")]
        parameters = [p.replace(kind=_KEYWORD) for p in flags]
        for each in shared:
            option = Annotated[each.type, typer.Option(flag(each.name), help=each.metadata["help"])]  # type: ignore[name-defined]
            parameters.append(
                inspect.Parameter(each.name, _KEYWORD, default=each.default, annotation=option)
            )
        parameters.append(inspect.Parameter("store", _KEYWORD, default=None, annotation=_Store))
        parameters.append(inspect.Parameter("as_json", _KEYWORD, default=False, annotation=_Json))
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {p.name: p.annotation for p in parameters}
        run.__doc__ = function.__doc__
        app.command(function.__name__.rstrip("_"), **settings)(run)
        return function

    return register


@contextmanager
def _interruptible() -> Iterator[None]:
    """Make Ctrl-C end the command soon, and without a traceback.

    Python cannot raise while a long query or kernel runs, so a thread hears the signal too, and
    ends the process if need be. That is safe, because the store survives a kill.
    """
    if os.name != "posix" or threading.current_thread() is not threading.main_thread():
        yield
        return
    hear, tell = os.pipe()
    os.set_blocking(tell, False)
    heard = threading.Event()

    def watch() -> None:
        with os.fdopen(hear, "rb", buffering=0) as signals:
            if bytes([signal.SIGINT]) not in iter(lambda: signals.read(1), b""):
                return
            heard.set()
            time.sleep(GRACE_SECONDS)
            if os.isatty(2):
                os.write(2, b"\x1b[?25h\n")  # a progress bar hides the cursor
            os._exit(130)

    threading.Thread(target=watch, daemon=True).start()
    previous = signal.set_wakeup_fd(tell)
    try:
        yield
    except Exception as error:
        if heard.wait(0.02):  # engines wrap the interrupt in errors of their own
            raise KeyboardInterrupt from error
        raise
    finally:
        signal.set_wakeup_fd(previous)
        os.close(tell)


def given(parameters: dict[str, Any]) -> dict[str, Any]:
    """A command's parameters, as keywords for the library function of the same name."""
    own = {k: v for k, v in parameters.items() if k not in ("store", "options") and v is not None}
    return own | parameters.get("options", {})


def show_notes() -> None:
    """Send notes and warnings to stderr, each once."""
    import warnings

    said: set[str] = set()

    def is_new(record: logging.LogRecord) -> bool:
        known = record.getMessage() in said
        said.add(record.getMessage())
        return not known or record.getMessage().endswith("%")

    handler = logging.StreamHandler(sys.stderr)
    handler.addFilter(is_new)
    log.handlers = [handler]
    log.setLevel(logging.INFO)
    warnings.showwarning = lambda message, *_, **__: log.warning("Warning: %s", message)


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return dict(value)
    return value.to_dicts() if hasattr(value, "to_dicts") else str(value)
