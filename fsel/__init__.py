"""Feature selection for sparse language data, with SQL on top."""
