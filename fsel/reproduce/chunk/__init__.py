"""Chapter 4: NP chunking."""
