"""Logistic models and their solver. `logistic.fit_many` fits; `linear.LinearModel` predicts."""
