"""N-gram files: Web 1T, Google Books and plain count lists."""
