"""From one declaration to a command: its Python signature, its docstring, and what the shell needs.

A command is a function of a store and an `Options` class. `@command` makes it a method that takes
that class's fields as its parameters, for type checkers as well as at run time.
"""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import update_wrapper
from typing import Any, Concatenate, cast, get_args

from fsel.runtime.errors import CallError
from fsel.runtime.wording import with_keywords
from fsel.spec.options.base import Options, Parameter
from fsel.spec.registry import Registry

EXAMPLE = "Example: "  # starts the last paragraph of a command's docstring


@dataclass(frozen=True)
class Command:
    function: Callable[..., Any]
    options: type[Options]
    in_shell: str | None  # its words after `fsel`; None if it is for Python alone

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return self.options.parameters

    @property
    def description(self) -> str:
        return (inspect.getdoc(self.function) or "").partition(EXAMPLE)[0].strip()

    @property
    def example(self) -> str:
        return (self.function.__doc__ or "").partition(EXAMPLE)[2].strip()

    def checked(self, arguments: Sequence[object], keywords: Mapping[str, object]) -> Options:
        """The options of one call. None stands for the default wherever it means nothing else."""
        known, name = {each.name: each for each in self.parameters}, self.function.__name__
        positional = [each.name for each in self.parameters if each.positional]
        if len(arguments) > len(positional):
            raise CallError(f"{name} takes {len(positional)} positional arguments at most.")
        given = dict(zip(positional, arguments, strict=False))
        for keyword, value in keywords.items():
            if keyword not in known:
                hint = "".join(f" Did you mean {x}?" for x in get_close_matches(keyword, known, 1))
                raise CallError(f"Unknown option: {keyword}.{hint} See help(fsel.Store.{name}).")
            if keyword in given:
                raise CallError(f"{name} was given {keyword} twice.")
            given[keyword] = value
        given = {k: v for k, v in given.items() if v is not None or known[k].takes_none}
        if missing := [k for k, each in known.items() if each.required and k not in given]:
            raise CallError(f"{name} needs {' and '.join(missing)}.")
        options = self.options(**given)
        object.__setattr__(options, "given", frozenset(given))
        return options


def command[**P, Owner, Given: Options, Result](
    options: Callable[P, Given], in_shell: str | None, *registries: Registry[Any]
) -> Callable[[Callable[[Owner, Given], Result]], Callable[Concatenate[Owner, P], Result]]:
    """Declare a method as a command. It also takes the options of all that is in `registries`."""

    def declare(
        function: Callable[[Owner, Given], Result],
    ) -> Callable[Concatenate[Owner, P], Result]:
        declared = Command(function, _joined(cast(type[Options], options), registries), in_shell)

        def method(self: Owner, /, *arguments: P.args, **keywords: P.kwargs) -> Result:
            return function(self, cast(Given, declared.checked(arguments, keywords)))

        own = inspect.Parameter("self", inspect.Parameter.POSITIONAL_OR_KEYWORD)
        return _described(method, declared, [own])

    return declare


def storeless[**P, Given: Options, Result](
    options: Callable[P, Given],
) -> Callable[[Callable[[Given], Result]], Callable[P, Result]]:
    """The same for a plain function."""

    def declare(function: Callable[[Given], Result]) -> Callable[P, Result]:
        declared = Command(function, cast(type[Options], options), None)

        def call(*arguments: P.args, **keywords: P.kwargs) -> Result:
            return function(cast(Given, declared.checked(arguments, keywords)))

        return _described(call, declared, [])

    return declare


def commands_of(owner: type) -> dict[str, Command]:
    """A class's commands by their names in Python, in the order of their declarations."""
    return {name: each.command for name, each in vars(owner).items() if hasattr(each, "command")}


def _joined(options: type[Options], registries: Iterable[Registry[Any]]) -> type[Options]:
    groups = {each.options: None for registry in registries for each in registry.components()}
    lacking = [group for group in groups if not issubclass(options, group)]
    lacking.sort(key=lambda group: -len(group.__mro__))  # a class must come before its bases
    if not lacking:
        return options
    return type(options.__name__, (*lacking, options), {"__module__": options.__module__})


def _described(wrapper: Any, declared: Command, first: list[inspect.Parameter]) -> Any:
    """Give `wrapper` the signature and the docstring that help() and completion read."""
    update_wrapper(wrapper, declared.function)
    del wrapper.__wrapped__  # its parameters are not the command's
    returned = declared.function.__annotations__.get("return", Any)
    own = [_python_parameter(each) for each in declared.parameters]
    wrapper.command = declared
    wrapper.__signature__ = inspect.Signature([*first, *own], return_annotation=returned)
    wrapper.__annotations__ = {each.name: each.annotation for each in own} | {"return": returned}
    lines = [with_keywords(declared.description)]
    if own:
        lines += ["", "Parameters", "----------"]
    for each in declared.parameters:
        default = f" (default {each.shown_default})" if each.shown_default else ""
        lines += [f"{each.name}{default}", f"    {with_keywords(each.help)}"]
    wrapper.__doc__ = "\n".join(lines)
    return wrapper


def _python_parameter(parameter: Parameter) -> inspect.Parameter:
    Python = inspect.Parameter
    annotation: Any = parameter.annotation
    if parameter.is_list:
        [item] = get_args(annotation)
        annotation = Iterable[item] | item | str | None  # type: ignore[valid-type]
    return Python(
        parameter.name,
        Python.POSITIONAL_OR_KEYWORD if parameter.positional else Python.KEYWORD_ONLY,
        default=Python.empty if parameter.required else parameter.default,
        annotation=annotation,
    )
