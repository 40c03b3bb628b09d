"""One file per task: store tables in, a dataset out."""
