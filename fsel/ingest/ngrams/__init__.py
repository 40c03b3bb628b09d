"""N-gram counts: Web 1T, Google Books and plain count lists.

`command` runs an ingest. `files` sorts out what was given, and `sets` checks that no file is
missing. `job` converts one file, and `merge` joins the files' outputs.
"""
