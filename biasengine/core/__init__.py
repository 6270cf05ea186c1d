"""What every layer uses: errors, limits, notices, progress, and reading and writing files whole."""
