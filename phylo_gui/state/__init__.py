"""What the window shows, apart from any widget: the session, its case and its result."""
