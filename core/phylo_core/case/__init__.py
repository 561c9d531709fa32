"""The case file: evidence, measurements, results, and what the analyst adds."""
