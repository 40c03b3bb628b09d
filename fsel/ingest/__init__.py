"""One reader per format: files in, tables out."""
