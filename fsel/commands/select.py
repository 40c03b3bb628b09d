"""`select`: the features that one method keeps."""

from typing import Any

import polars as pl

from fsel.commands.experiment import Experiment
from fsel.evaluate.tables import Fitted, Result
from fsel.models.copies import fingerprints
from fsel.runtime.errors import FselError
from fsel.runtime.files import PathLike, replacing, write_lines
from fsel.runtime.progress import log
from fsel.select.base import Selection
from fsel.select.filters import FILTERS
from fsel.spec.options import ALL
from fsel.sql import literal
from fsel.store import query
from fsel.store.catalog import Catalog

DEFAULT_K = 100
MOST_COPIES = 20  # named for one feature


def select(store: Catalog, dataset: str, out: PathLike | None = None, **options: Any) -> Result:
    """Rank features on all rows but the test split. By default: chi2, and the best 100.

    With `out`, their names go to that file, one a line.
    """
    if out:
        store.check_output(out)
    experiment = Experiment(store, dataset, {**options, "method": options.get("method") or "chi2"})
    point, fold, engine = experiment.point(DEFAULT_K), experiment.whole(), experiment.engine
    [[kept]] = engine.select([fold], [point], engine.candidates([fold]))
    if kept is None:
        raise FselError(f"--method {ALL} selects nothing. Name a method, such as chi2.")
    if point.method in FILTERS and len(kept.scores) and not kept.scores.any():
        log.warning(
            "Every score is 0: a filter sees only whether a cell is zero. For numbers, try bd or l1."
        )
    summary = experiment.heading() | {"method": point.method, "size": str(point.size), "C": kept.C}
    summary["features"] = features = _features(experiment, kept)
    if (
        point.method == "gain"
        and "attribute" in experiment.examples.dataset.features
        and experiment.whole_dataset
    ):
        scores = f"from attribute_scores where dataset = {literal(dataset)} order by gain desc, attribute"
        summary["attributes"] = query.rows(store, f"select attribute, gain {scores}")
    if out:
        with replacing(out) as scratch, scratch.open("wb") as stream:
            write_lines(stream, [feature["name"] for feature in features])
    return experiment.finish("select", summary, final=[Fitted(point, fold, kept, None)])


def _features(experiment: Experiment, kept: Selection) -> list[dict[str, Any]]:
    """The kept features, each with the others that equal it on every training row."""
    examples = experiment.examples
    prints = pl.Series(fingerprints(examples.data.x, examples.training))
    columns = examples.dataset.features.select("name", group=prints)
    chosen = columns[kept.columns].with_columns(score=kept.scores)
    groups = (
        columns.filter(pl.col.group.is_in(chosen["group"].implode()))
        .group_by("group")
        .agg(members=pl.col.name.head(MOST_COPIES + 1), n_copies=pl.len() - 1)
    )
    return [
        {
            "name": row["name"],
            "score": row["score"],
            "copies": [name for name in row["members"] if name != row["name"]][:MOST_COPIES],
            "n_copies": row["n_copies"],
        }
        for row in chosen.join(groups, on="group", maintain_order="left").iter_rows(named=True)
    ]
