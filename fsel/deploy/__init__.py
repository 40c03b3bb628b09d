"""A linear model as plain data, and the plain Python that applies it."""
