"""What `select` kept, as table rows and sentences."""

from collections.abc import Sequence
from math import inf

from fsel.report.rows import Row
from fsel.runtime.wording import so_many
from fsel.spec.results.runs import KeptAttribute, KeptFeature, Selected

NAMED_COPIES = 2


def summary(run: Selected) -> str:
    count = len(run.kept_attributes or run.features)
    unit = "attribute" if run.kept_attributes else "feature"
    at = f", at C={run.C:g}" if run.C else ""
    return f"{run.method} at {run.size} keeps {so_many(count, unit)}{at}."


def table(run: Selected) -> list[Row]:
    return _attributes(run.kept_attributes) if run.kept_attributes else features(run.features)


def legend(run: Selected) -> list[str]:
    notes = []
    if run.kept_attributes:
        notes += [
            f"loss: points of {run.metric} that the others lose without it, on folds of the training rows.",
            "Those rows also chose the attributes, which the losses and intervals do not allow for.",
        ]
    elif run.features and run.features[0].effect is not None:
        notes += [
            "rows: the training rows that have the feature.",
            "effect: its log odds ratio with the class, by itself. The interval allows for the selection.",
        ]
    shown = {heading for row in table(run)[:1] for heading in row}
    if "chosen" in shown:
        notes.append("chosen: in what share of random halves of the rows.")
    if "stand-ins" in shown:
        notes.append("stand-ins: features that were not kept, with their correlations with it.")
    return notes


def features(ranked: Sequence[KeptFeature]) -> list[Row]:
    return [
        {
            "rank": rank,
            "score": each.score,
            "feature": each.name,
            **_effect(each),
            **_frequency(each),
            **_others(each),
        }
        for rank, each in enumerate(ranked, 1)
    ]


def _effect(feature: KeptFeature) -> Row:
    """A run that 0.2.0 recorded has none."""
    if feature.effect is None:
        return {}
    split = {">": feature.above, "<": feature.below}
    when = "".join(f" if {sign} {value:.10g}" for sign, value in split.items() if value is not None)
    return {
        "speaks": f"{feature.direction} {feature.label}{when}" if feature.direction else None,
        "rows": feature.rows,
        "effect [95%]": _with_interval(feature.effect, feature, ".1f"),
        "example": feature.example,
    }


def _others(feature: KeptFeature) -> Row:
    row = {}
    if feature.stand_ins is not None:
        row["stand-ins"] = "  ".join(f"{s.name} ({s.correlation:.2f})" for s in feature.stand_ins)
    if feature.copies:
        more = feature.n_copies - NAMED_COPIES
        row["equal to"] = "  ".join(feature.copies[:NAMED_COPIES])
        row["equal to"] += f"  and {more:,} more" if more > 0 else ""
    return row


def _attributes(ranked: Sequence[KeptAttribute]) -> list[Row]:
    return [
        {
            "rank": rank,
            "score": each.score,
            "attribute": each.name,
            "features": each.features,
            "loss [95%]": None if each.loss is None else _with_interval(each.loss, each, ".2f"),
            **_frequency(each),
        }
        for rank, each in enumerate(ranked, 1)
    ]


def _frequency(each: KeptFeature | KeptAttribute) -> Row:
    return {} if each.frequency is None else {"chosen": f"{each.frequency:.0%}"}


def _with_interval(value: float, each: KeptFeature | KeptAttribute, digits: str) -> str:
    low, high = -inf if each.low is None else each.low, inf if each.high is None else each.high
    return f"{value:+{digits}} [{low:+{digits}}, {high:+{digits}}]"
