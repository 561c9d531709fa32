"""How well one picture explains another, and what changed between them."""
