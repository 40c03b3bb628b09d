"""Parsers and writers of file formats. They know nothing of the store."""
