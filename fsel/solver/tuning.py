"""The constants of the lane solver. They set its speed; the certificate alone sets its accuracy.

The values come from searches that minimised the work over a mix of problems (docs/solver.md).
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
    mean_chance: float  # eagerness rises until a row of the mean wrongness has this chance
    stiff_eagerness: float  # extra per unit of the row's cost times its squared norm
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

    # L2 only. Columns that most rows have can stand in for the intercept, which then settles slowly.
    intercept_lever: float = 0.0  # its extra step per unit of the columns' summed squared means

    # L1 only.
    ample_rows: float = 0.0  # steps shrink if the mean weight has more rows than this that bend
    first_threshold: float = 0.0  # the pull that a column needs to join the first round
    threshold: float = 0.0  # and any later one
    idle: float = 0.0  # what a zero weight adds to the stiffness, against a non-zero one
    entering: float = 0.0  # and in addition, per unit by which its pull exceeds 1
    first_idle: float = 0.0  # the limit on their sum in the first round
    waking: float = 0.0  # the share of a row's zero weights that any visit allows for
    waking_slope: float = 0.0  # and in addition, per unit of the row's error
    hold: float = 0.0  # centres are held once the weights are within this many goals of rest


L1 = Tuning(
    first_epochs=4.0,
    second_epochs=7.0,
    third_epochs=13.0,
    epoch_growth=2.0,
    aim=0.92,
    lever=0.75,
    eagerness=18.0,
    mean_chance=0.35,
    stiff_eagerness=0.69,
    least_chance=0.01,
    chance_decay=0.56,
    step=0.24,
    rare_step=4.8,
    newton_step=1.3,
    least_curvature=0.82,
    first_round=0.51,
    intercept_step=2.2,
    intercept_crowd=0.26,
    ample_rows=2000.0,
    first_threshold=2.3,
    threshold=0.89,
    idle=0.039,
    entering=6.1,
    first_idle=0.066,
    waking=0.055,
    waking_slope=0.051,
    hold=0.82,
)
L2 = Tuning(
    first_epochs=6.0,
    second_epochs=24.0,
    third_epochs=50.0,
    epoch_growth=1.8,
    aim=0.9,
    lever=0.41,
    eagerness=4.4,
    mean_chance=0.062,
    stiff_eagerness=0.48,
    least_chance=0.0095,
    chance_decay=0.65,
    step=0.16,
    rare_step=0.09,
    newton_step=0.1,
    least_curvature=0.1,
    first_round=13.0,
    intercept_step=0.023,
    intercept_crowd=0.035,
    intercept_lever=0.15,
)
