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

    # Steps, in units of 1 / sqrt(the stiffness of a typical row).
    step: float
    rare_step: float  # extra for a column of low curvature, which would otherwise crawl
    newton_step: float  # the same, in units of 1 / curvature
    least_curvature: float
    first_round: float  # factor on all steps while the curvature is only a guess
    intercept_step: float
    intercept_crowd: float  # extra for each column of a typical row

    # L1 only.
    first_threshold: float = 0.0  # the pull that a column needs to join the first round
    threshold: float = 0.0  # and any later one
    idle: float = 0.0  # what a zero weight adds to the stiffness, against a non-zero one
    entering: float = 0.0  # and in addition, per unit by which its pull exceeds 1
    first_idle: float = 0.0  # the limit on their sum in the first round
    waking: float = 0.0  # the share of a row's zero weights that any visit allows for
    waking_slope: float = 0.0  # and in addition, per unit of the row's error
    hold: float = 0.0  # centres are held once the weights are within this many goals of rest


L1 = Tuning(
    first_epochs=4.7,
    second_epochs=10.0,
    third_epochs=12.0,
    epoch_growth=1.8,
    aim=0.9,
    lever=0.69,
    eagerness=44.0,
    least_chance=0.02,
    chance_decay=0.51,
    step=0.55,
    rare_step=2.3,
    newton_step=0.81,
    least_curvature=0.76,
    first_round=0.3,
    intercept_step=2.2,
    intercept_crowd=0.27,
    first_threshold=2.3,
    threshold=0.86,
    idle=0.063,
    entering=3.8,
    first_idle=0.043,
    waking=0.036,
    waking_slope=0.048,
    hold=0.93,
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
    step=0.68,
    rare_step=0.1,
    newton_step=0.06,
    least_curvature=0.14,
    first_round=2.2,
    intercept_step=0.22,
    intercept_crowd=0.12,
)
