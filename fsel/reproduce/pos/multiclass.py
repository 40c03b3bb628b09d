"""Section 2.5: one ranking for four classes, from the weights of the six pairwise models."""

from fsel.reproduce.notebook import Notebook
from fsel.reproduce.pos.tasks import SIZES, Task, measure
from fsel.reproduce.settings import selecting
from fsel.reproduce.verdicts import about_zero, condition
from fsel.spec.options.learning import Size

RULES = {"maximum": "max", "balanced": "balanced", "average": "average", "minimum": "min"}
# For each top, the most votes that are asked for. More would leave only a few features.
TOPS = {100: 4, 300: 5, 500: 6, 1000: 6}


def rules(book: Notebook) -> None:
    curves = {
        name: selecting("bd", SIZES, rule=rule, rank_scheme="ovo") for name, rule in RULES.items()
    }
    by_vote = {
        f"top {top}": [
            point
            for votes in range(1, most + 1)
            for point in selecting(
                "bd", [Size(top=top)], rule="vote", votes=votes, rank_scheme="ovo"
            )
        ]
        for top, most in TOPS.items()
    }
    run = measure(book, Task(), curves | by_vote)
    book.section(
        "Figures 2.9 and 2.10: ranking for four classes",
        run.chart("Figure 2.9a: the balanced set", "balanced", "maximum"),
        run.chart("Figure 2.9b: votes of the pairwise models", "balanced", *by_vote),
        run.chart("Figure 2.10: combining pairwise weights", "average", "maximum", "minimum"),
        "A vote keeps the features that are in the top 100, 300, 500 or 1,000 of at least so many "
        "of the six models: of one at the right end of its curve, and of one more at each step left.",
    )
    book.claim(
        "Balancing makes no difference from 50 features on.",
        "it is noticeable only below 50 (figure 2.9)",
        about_zero("balanced minus maximum", run["balanced"].over(50) - run["maximum"].over(50)),
    )
    broad = run["top 1000"].nearest(0)
    cream = run["top 100"].nearest(broad.features)
    sizes = f"{cream.features:,.0f} from the top 100 minus {broad.features:,.0f} from the top 1,000"
    book.claim(
        "For as many features, a vote of the top 100 beats one of the top 1,000 by a point or more.",
        "by 2 points (figure 2.9)",
        condition(sizes, cream - broad, above=1),
    )
    lowest, highest, average = (
        run[name].over(most=200) for name in ("minimum", "maximum", "average")
    )
    book.claim(
        "Up to 200 features the minimum rule is best, and the average worst.",
        "figure 2.10",
        condition("minimum minus maximum", lowest - highest, above=0),
        condition("maximum minus average", highest - average, above=0),
    )
