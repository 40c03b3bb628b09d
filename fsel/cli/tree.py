"""The tree of commands, built from the methods of `fsel.Store`."""

import json
import sys
from functools import partial
from typing import Any

import click

from fsel.api import Store
from fsel.cli.interrupt import interruptible
from fsel.commands.declaration import Command, commands_of
from fsel.runtime.version import VERSION
from fsel.spec.arguments import as_in_shell
from fsel.spec.options.base import Parameter
lazy from fsel.report.text import describe

INTRODUCTION = (
    "Which few of your million sparse features matter, and what do you lose by dropping the "
    "rest?\n\nStart with `fsel demo`. Data flows: ingest, features, then select or sweep."
)
GROUPS = {
    "ingest": "Read a corpus, a word list or your own data into the store.",
    "features": "Build a dataset from what is in the store.",
    "explain": "Trace a word, a feature or a prediction back to its counts.",
}
SHELL = "shell"  # the command that hands its arguments and its exit status on
PREDICT = "predict"  # its plain output has no place for a token's probabilities


class _Group(click.Group):
    """Lists its commands in the order of their declarations, each with its whole first sentence."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        listed = [(name, each.get_short_help_str(200)) for name, each in self.commands.items()]
        with formatter.section("Commands"):
            formatter.write_dl(listed)


class _Command(click.Command):
    """A command whose flags are made only when it is run or asked for help."""

    def __init__(self, name: str, declared: Command) -> None:
        example = f"\n\n\b\nExample: {declared.example}" if declared.example else ""
        super().__init__(
            name,
            callback=partial(_run, declared),
            help=declared.description + example,
            context_settings={"ignore_unknown_options": name == SHELL},
        )
        self.declared = declared

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        self.params = self.params or [*map(_click_parameter, self.declared.parameters), *_shared()]
        return super().get_params(ctx)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        if arguments := [each for each in self.declared.parameters if is_argument(each)]:
            with formatter.section("Arguments"):
                formatter.write_dl([(placeholder(each), shell_help(each)) for each in arguments])
        click.Command.format_options(self, ctx, formatter)


def tree() -> click.Group:
    root = _Group("fsel", help=INTRODUCTION, context_settings={"max_content_width": 100})
    click.version_option(VERSION, message="fsel %(version)s", help="Print the version.")(root)
    for declared in commands_of(Store).values():
        if declared.in_shell is None:
            continue
        group, _, name = declared.in_shell.rpartition(" ")
        parent: Any = root
        if group:
            parent = root.commands.setdefault(group, _Group(group, help=GROUPS[group]))
        parent.add_command(_Command(name, declared))
    return root


def is_argument(parameter: Parameter) -> bool:
    return parameter.positional and not parameter.declared.flags


def placeholder(parameter: Parameter) -> str:
    """What stands for an argument in the usage line."""
    text = parameter.declared.metavar or parameter.name.upper()
    text = f"{text}..." if parameter.declared.many else text
    return text if _is_required(parameter) else f"[{text}]"


def flags(parameter: Parameter) -> list[str]:
    if parameter.declared.negatable:
        return [f"{flag}/--no-{flag.removeprefix('--')}" for flag in parameter.flags]
    return list(parameter.flags)


def shell_help(parameter: Parameter) -> str:
    text = parameter.help
    if parameter.declared.many and not is_argument(parameter):
        text += " Can be repeated."
    if parameter.declared.reads_stdin:
        text += " By default, standard input."
    return text


def _is_required(parameter: Parameter) -> bool:
    return parameter.required and not parameter.declared.reads_stdin


def _click_parameter(parameter: Parameter) -> click.Parameter:
    """Defaults and checks are left to the options class, so here every default is None."""
    declared, required = parameter.declared, _is_required(parameter)
    if is_argument(parameter):
        nargs = -1 if declared.many else 1
        return click.Argument(
            [parameter.name], required=required, nargs=nargs, metavar=placeholder(parameter)
        )
    text = shell_help(parameter)
    text += f" [default: {parameter.shown_default}]" if parameter.shown_default else ""
    names = [*flags(parameter), parameter.name]
    if parameter.kind is bool:
        return click.Option(names, is_flag=True, default=None, help=text)
    return click.Option(
        names,
        type=str if parameter.is_list else parameter.kind,
        required=required,
        multiple=declared.many,
        metavar=declared.metavar or _list_placeholder(parameter),
        help=text,
    )


def _list_placeholder(parameter: Parameter) -> str | None:
    """What stands for a list with commas; None for any other value."""
    if not parameter.is_list or parameter.declared.many:
        return None
    return "A,B" if parameter.kind is str else "N,N"


def _shared() -> list[click.Parameter]:
    store = "The store's folder. By default $FSEL_STORE, or ./fsel-store."
    return [
        click.Option(["--store"], metavar="DIR", help=store),
        click.Option(["--json", "as_json"], is_flag=True, help="Print one JSON document."),
    ]


def _run(declared: Command, /, store: str | None, as_json: bool, **values: object) -> None:
    given = {name: value for name, value in values.items() if value not in (None, ())}
    for each in declared.parameters:
        if each.declared.reads_stdin:
            given.setdefault(each.name, "-")
        if each.declared.text_or_path:
            given[each.name] = as_in_shell(given[each.name])
    if declared.in_shell == SHELL and as_json:
        given["arguments"] = ("-json", *click.get_current_context().params["arguments"])
    if declared.in_shell == PREDICT and not as_json:
        given["labels_only"] = True
    options, opened = declared.checked((), given), Store(store)
    try:
        with interruptible():
            result = declared.function(opened, options)
    except KeyboardInterrupt:
        sys.exit(130)
    if declared.in_shell == SHELL:
        sys.exit(result)
    if text := _as_json(result) if as_json else _as_text(result):
        print(text)
    sys.stdout.flush()


def _as_text(result: object) -> str:
    return describe(result)


def _as_json(result: object) -> str:
    def plain(value: Any) -> object:
        return value.to_dicts() if hasattr(value, "to_dicts") else str(value)

    return json.dumps(result, default=plain, allow_nan=False)
