"""The case around a result: saving, decisions, verifying, the log and the report."""
