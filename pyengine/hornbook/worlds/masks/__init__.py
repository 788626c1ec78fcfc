"""Sets of sampled worlds as bit masks, with NumPy arrays for what differs among them."""
