"""Rows that are copies or near copies of each other. A model that trains on one knows the other."""

from fsel.evaluate.copies.items import first_copies

__all__ = ["first_copies"]
