"""Invented data and helpers that several test files share, a module for each subject."""
