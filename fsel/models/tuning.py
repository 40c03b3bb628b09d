"""The constants of the lane solver. They set its speed; the certificate alone sets its accuracy.

The values come from a search that minimised the work over a mix of problems (docs/solver.md).
"""

from typing import NamedTuple


class Tuning(NamedTuple):
    # Rounds. Each ends in a check, after which columns and steps are chosen afresh.
    first_epochs: float
    second_epochs: float
    third_epochs: float
    epoch_growth: float  # of each later round
    aim: float  # a lane pauses when its estimated gap is this share of the tolerance
    lever: float  # how much the intercept's imbalance counts in that estimate

    # Rows. A row's chance of a visit is `eagerness` times how wrong it is, within these limits.
    eagerness: float
    least_chance: float
    chance_decay: float  # the most that one visit can cut the chance
    caution: float  # the curvature that a visit assumes, over the true one

    # Steps, in units of 1 / sqrt(the stiffness of a typical row).
    step: float
    rare_step: float  # extra for a column of low curvature, which would otherwise crawl
    newton_step: float  # the same, in units of 1 / curvature
    least_curvature: float
    first_round: float  # factor on all steps while the curvature is only a guess
    intercept_step: float
    intercept_crowd: float  # extra for each column of a typical row
    momentum: float

    # L1 only.
    first_threshold: float = 0.0  # the pull that a column needs to join the first round
    threshold: float = 0.0  # and any later one
    noise: float = 0.0  # leeway for a column to stay, per square root of its curvature
    noise_decay: float = 0.0  # per round
    idle: float = 0.0  # what a zero weight adds to the stiffness, against a non-zero one
    entering: float = 0.0  # and in addition, per unit by which its pull exceeds 1
    first_idle: float = 0.0  # the limit on their sum in the first round
    waking: float = 0.0  # the share of a row's zero weights that any visit allows for
    waking_slope: float = 0.0  # and in addition, per unit of the row's error
    hold: float = 0.0  # centres are held once the weights are within this many goals of rest


L1 = Tuning(
    first_epochs=4.0,
    second_epochs=10.0,
    third_epochs=27.0,
    epoch_growth=1.3,
    aim=0.9,
    lever=1.2,
    eagerness=27.0,
    least_chance=0.01,
    chance_decay=0.36,
    caution=0.75,
    step=0.85,
    rare_step=0.1,
    newton_step=0.85,
    least_curvature=0.11,
    first_round=0.6,
    intercept_step=0.62,
    intercept_crowd=0.02,
    momentum=0.1,
    first_threshold=2.1,
    threshold=0.67,
    noise=0.56,
    noise_decay=0.7,
    idle=0.07,
    entering=2.0,
    first_idle=0.15,
    waking=0.067,
    waking_slope=1.2,
    hold=1.0,
)
L2 = Tuning(
    first_epochs=5.0,
    second_epochs=27.0,
    third_epochs=37.0,
    epoch_growth=1.5,
    aim=0.73,
    lever=0.26,
    eagerness=130.0,
    least_chance=0.012,
    chance_decay=0.74,
    caution=0.9,
    step=0.68,
    rare_step=0.1,
    newton_step=0.06,
    least_curvature=0.14,
    first_round=2.2,
    intercept_step=0.22,
    intercept_crowd=0.12,
    momentum=0.02,
)
