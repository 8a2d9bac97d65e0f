"""Other people's text files: bytes to rows, and cells to values."""
