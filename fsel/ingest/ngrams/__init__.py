"""N-gram counts: Web 1T, Google Books and plain count lists.

`command` plans an ingest, `job` converts one file, and `merge` joins the files' outputs.
"""
