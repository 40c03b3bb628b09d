"""The thesis's experiments, as recipes over `fsel.Store`: one file a chapter."""
