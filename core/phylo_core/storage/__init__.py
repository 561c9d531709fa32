"""What cases and libraries share: each is one SQLite file that says what it is."""
