"""From a matrix of costs to forests, their fusion, their disputes and their scores."""
