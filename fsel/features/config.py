"""The options of `features chunk` and `features tag`, from a TOML file."""

import tomllib
from dataclasses import replace

from fsel.io.paths import single
from fsel.runtime.errors import InputError
from fsel.spec.options.base import Parameter
from fsel.spec.options.corpora import WindowOptions
from fsel.spec.record import Json


def with_config[SomeOptions: WindowOptions](options: SomeOptions) -> SomeOptions:
    """`options`, with the file's values for those that the caller did not give."""
    if not options.config:
        return options
    text = (source := single(options.config)).text()
    try:
        written = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(source, None, f"this is not valid TOML: {error}") from error
    known = {each.name: each for each in options.parameters if each.name != "config"}
    known["templates"] = known["template"]
    chosen: Json = {}
    for key, value in written.items():
        parameter = known.get(key.lower().replace("-", "_"))
        if parameter is None or type(value) is not _toml_type(parameter):
            kinds = ", ".join(f"{k} ({_toml_type(each).__name__})" for k, each in known.items())
            raise InputError(
                source, None, f"{key} = {value!r} does not fit. The keys are: {kinds}."
            )
        if parameter.name not in options.given or getattr(options, parameter.name) in (None, ()):
            chosen[parameter.name] = value
    return replace(options, **chosen)


def _toml_type(parameter: Parameter) -> type:
    return list if parameter.is_list else parameter.kind
