"""Registries of the things that fsel has several kinds of, such as selectors and formats."""

from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from fsel.runtime.errors import check_choice
from fsel.spec.options.base import Options


@dataclass(frozen=True, eq=False, repr=False)
class Component:
    """What fsel knows of a selector, classifier, task, format or export before running it.

    The code is named and not imported, so that `fsel --help` loads no numerical library.
    """

    name: str
    title: str
    code: str  # module:name
    options: type[Options] = Options

    @property
    def module(self) -> str:
        return self.code.partition(":")[0]

    def load(self) -> Any:
        return load(self.code)


class Registry[C: Component]:
    """Components by name. Iterating gives the names, so a registry can be an option's choices."""

    def __init__(self, what: str, *components: C) -> None:
        self.what = what
        self._by_name: dict[str, C] = {}
        for component in components:
            self.add(component)

    def add(self, component: C) -> None:
        if self._by_name.setdefault(component.name, component) is not component:
            raise ValueError(f"There is a {self.what} called {component.name!r} already.")

    def __getitem__(self, name: str) -> C:
        check_choice(self.what, name, self)
        return self._by_name[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_name)

    def components(self) -> list[C]:
        return list(self._by_name.values())


def load(code: str) -> Any:
    module, _, name = code.partition(":")
    return getattr(import_module(module), name)
