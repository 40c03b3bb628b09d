"""Damped Newton in float64, for dense and badly scaled problems and those that the lanes leave.

Weights have a row for each column and then one for the intercept, and a column for each output.
Whatever has a value for each output and each row of the data is laid out the other way round.
"""
