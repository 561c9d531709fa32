"""The default comparison: fit each likely parent to a child, and let a small network judge."""
