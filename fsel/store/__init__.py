"""The store: immutable Parquet parts, one manifest, and SQL views over them."""
