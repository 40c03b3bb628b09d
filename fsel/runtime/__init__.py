"""What every layer needs: errors, progress, threads, compilation and atomic files."""
