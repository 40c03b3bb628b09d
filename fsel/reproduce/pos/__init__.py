"""Chapter 2: word classes from n-grams."""
