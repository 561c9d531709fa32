"""The window. Importing this package does not import Qt, so commands need no display."""
