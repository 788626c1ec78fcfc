"""How sampled worlds may depart from the prior: what single worlds and batches have in common."""
