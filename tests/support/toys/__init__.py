"""A selector, a classifier and a task, each added to fsel as one module and one registration.

`python -m tests.support.toys` is the command `fsel` with all three.
"""
