"""The theme and the parts that panels are built from. None knows of a session."""
