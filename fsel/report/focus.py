"""The features and the errors of one setting of a recorded run."""

from dataclasses import replace

lazy from duckdb import DuckDBPyConnection

from fsel.report import rows
from fsel.report.quotes import Quotes
from fsel.report.tables import Table
from fsel.select.registry import ALL
from fsel.spec.record import Json
from fsel.spec.results.runs import Run, Setting
from fsel.spec.results.scores import Details
from fsel.sql import literal
from fsel.store.query import plain_rows

SHOWN = 20  # rows, where a reader cannot ask for more
MOST_SELECTED, MOST_OF_ALL = 20_000, 2000  # features that a reader can ask for
WIDEST_CONFUSION = 30  # classes
_CONFUSION = {
    rows.TRUE_CLASS: "The class that the held-out rows have.",
    "the others": "How many of those rows were given that column's class.",
}


def focus_tables(
    db: DuckDBPyConnection, run: Run, focus: Setting, quotes: Quotes | None
) -> list[Table]:
    where = " and ".join(f"{key} = {literal(focus[key])}" for key in ("model", "method", "size"))
    where += f" and run = {run.run}"
    if "grouped" in focus or run.get("protocol") == "random":
        where += " and protocol = 'random'"  # the main one, where there are two
    about = f"{focus.model}, {focus.method}" + ("" if focus.method == ALL else f" at {focus.size}")
    features = _features(db, where, MOST_OF_ALL if focus.method == ALL else MOST_SELECTED)
    caption = f"Top features and their stability ({about})"
    tables = [Table(caption, features[:SHOWN], more_rows=features[SHOWN:])]
    if isinstance(focus, Details):
        tables.append(Table(f"By class ({about})", rows.by_class(focus)))
    return tables + _mistakes(db, run, where, about, quotes)


def _features(db: DuckDBPyConnection, where: str, most: int) -> list[Json]:
    query = f"""
        with heaviest as (
            select
                name,
                arg_max(if(weight < 0, 'against ', 'for ') || label, (abs(weight), label)) as speaks,
                arg_max(weight, (abs(weight), label)) as weight
            from (
                select name, label, round(avg(weight), 9) as weight
                from weights where {where} and name is not null group by all
            )
            group by name
        ),
        chosen as (
            select name, count(*) as "chosen in folds", avg(rank) as "mean rank"
            from selections where {where} group by name
        )
        select name as feature, * exclude (name) from chosen full join heaviest using (name)
        order by "chosen in folds" desc, "mean rank", abs(weight) desc, name limit {most}
    """
    return [
        {key: value for key, value in row.items() if value is not None}
        for row in plain_rows(db.sql(query))
    ]


def _mistakes(
    db: DuckDBPyConnection, run: Run, where: str, about: str, quotes: Quotes | None
) -> list[Table]:
    """The confusion matrix, unless it is too wide, and the commonest errors."""
    query = f"""
        select
            coalesce(nullif(label, ''), {literal(rows.NO_LABEL)}) as "true",
            coalesce(nullif(predicted, ''), {literal(rows.NO_LABEL)}) as predicted,
            count(*) as rows,
            array_to_string(min(name, 6), '  ') as "for example",
            arg_min(instance, hash(instance), {quotes.count + 1 if quotes else 1}) as instances
        from predictions where {where} group by 1, 2 order by rows desc, 1, 2
    """
    pairs = {(pair["true"], pair["predicted"]): pair for pair in plain_rows(db.sql(query))}
    errors = [key for key in pairs if key[0] != key[1]][:SHOWN]
    classes = sorted({label for key in pairs for label in key})
    has_matrix = len(classes) <= WIDEST_CONFUSION
    instances = {key: pair.pop("instances") for key, pair in pairs.items()}
    wanted = {key: instances[key] for key in (pairs if has_matrix else errors)}
    examples = quotes.of_instances(run, wanted) if quotes else {}
    commonest = Table(
        f"The commonest errors ({about})",
        [pairs[key] for key in errors],
        examples={(n, 2): examples[key] for n, key in enumerate(errors) if key in examples},
    )
    if not has_matrix:
        return [commonest]
    matrix = [[pairs.get((a, b), {"rows": 0})["rows"] for b in classes] for a in classes]
    confusion = Table(f"Confusion matrix ({about})", rows.confusion(classes, matrix))
    by_cell = {(classes.index(a), classes.index(b) + 1): own for (a, b), own in examples.items()}
    return [replace(confusion, legend=_CONFUSION, examples=by_cell), commonest]
