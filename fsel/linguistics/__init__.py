"""Facts about language: tokens, chunk labels, trees, tag sets and phonology."""
