"""The logistic solver, which knows only matrices. docs/solver.md explains it."""
