"""Speed as ratios against peers in the same run. docs/performance.md has the method."""
