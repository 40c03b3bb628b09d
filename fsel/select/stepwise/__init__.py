"""Stepwise selection: grow a set and prune it, for all classes at once.

A small model, the student, learns the probabilities of the model on all features, its teacher.
`lesson.py` sets that task, `student.py` fits it with `kernels.py`, and `search.py`
chooses the student's features.
"""

from fsel.select.stepwise.search import select

__all__ = ["select"]
