"""How labelled rows were read, so that a later split and a model's new input are read alike."""

from fsel.spec.record import Record


class Reading(Record):
    text: list[str] | None = None  # the columns of texts, if the user named them
    label: str | None = None  # the column of labels, likewise
    cuts: list[float] | None = None  # where a measured target was cut into bins
    exact_labels: bool = False  # whether `Pos` and `pos` are two labels
    time: str | None = None  # the column that orders the rows
    time_dates: str | None = None  # whether its dates start with the day or the month


PLAIN = Reading()
