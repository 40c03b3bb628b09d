"""The thesis's experiments: a module a chapter, over `scores`, `verdicts` and `notebook`."""
