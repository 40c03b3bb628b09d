"""Getting at a user's data: paths, archives, downloads and tables."""
