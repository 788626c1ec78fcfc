"""How evidence steers the draws of a weighted world, and how that is chosen."""
