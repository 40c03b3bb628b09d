"""What the commands return. Each result has attributes, and is the mapping that `--json` prints."""
