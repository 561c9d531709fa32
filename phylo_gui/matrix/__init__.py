"""The cost matrix as a heat map."""
