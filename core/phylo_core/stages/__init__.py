"""The single stages of a run, which `pipeline` puts in order."""
