"""Selection: a matrix and labels in, ranked features out. Nothing here knows the store."""
