"""Folds, metrics and sweeps: what a selection is worth on rows that it has not seen."""
