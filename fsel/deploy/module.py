"""A model's JSON document as a Python module: the code in `standalone/`, and then the document."""

import ast
import inspect
from types import ModuleType

from fsel.deploy.document import json_text
from fsel.deploy.standalone import feature_lines, linear, rows, texts
from fsel.spec.record import Json

# The two strings of JSON are the only place for users' text. JSON escapes each quote and backslash in
# it, and a raw string leaves those escapes alone, so no text can end a string.
_TEMPLATE = '''"""A linear classifier of {what}, which needs only Python 3.11 and its standard library.

    predict({example})  # a label for each
    predict_proba({example})  # for each, a probability for each of `classes`

Written by fsel {version}. The weights are in MODEL, after the code.
"""

{imports}

__all__ = ["classes", "predict", "predict_proba"]

{code}


MODEL = json.loads(r"""
{document}
""")

MODEL["features"] = FeatureLines(r"""
{features}
""")

_classifier = LinearClassifier(MODEL, {cells}(MODEL["{task}"]))
classes = _classifier.classes
predict = _classifier.predict
predict_proba = _classifier.predict_proba
'''
_TASKS = {
    "text": (texts, "TextCells", "texts", '["a text", "another"]'),
    "table": (rows, "RowCells", "a table's rows", '[{"column": "value", "other": 1.5}]'),
}


def module_text(document: Json) -> str:
    reader, cells, what, example = _TASKS[document["task"]]
    imports: dict[str, set[str]] = {"json": set()}
    code = [_code_of(module, imports) for module in (reader, linear, feature_lines)]
    lines = [f"import {name}" for name in sorted(imports) if not imports[name]]
    lines += [
        f"from {name} import {', '.join(sorted(imports[name]))}"
        for name in sorted(imports)
        if imports[name]
    ]
    return _TEMPLATE.format(
        what=what,
        example=example,
        version=document["fsel_version"],
        imports="\n".join(lines),
        code="\n\n\n".join(code),
        document=json_text({key: each for key, each in document.items() if key != "features"}),
        features="\n".join(
            f"{json_text(name)}: {json_text(each)}" for name, each in document["features"].items()
        ),
        cells=cells,
        task=document["task"],
    )


def _code_of(module: ModuleType, imports: dict[str, set[str]]) -> str:
    """Its source, with copies of what it takes from fsel. Its other imports join `imports`."""
    source, constants, functions, heading = inspect.getsource(module), [], [], 0
    for node in ast.parse(source).body:
        if isinstance(node, ast.Import):
            imports.update({alias.name: set() for alias in node.names})
        elif not isinstance(node, ast.ImportFrom):
            continue
        elif not str(node.module).startswith("fsel."):
            imports.setdefault(str(node.module), set()).update(alias.name for alias in node.names)
        else:
            for alias in node.names:
                if inspect.isfunction(value := getattr(module, alias.name)):
                    functions.append(inspect.getsource(value).strip())
                else:
                    constants.append(f"{alias.name} = {value!a}")
        heading = node.end_lineno or 0
    own = "\n".join(source.split("\n")[heading:]).strip()
    return "\n\n\n".join(["\n".join([f"# {module.__doc__}", "", *constants]), own, *functions])
