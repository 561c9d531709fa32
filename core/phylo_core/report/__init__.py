"""What leaves Phylo: JSON, text and the PDF report."""
