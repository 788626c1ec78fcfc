"""The loops that methods share: independent draws, chains, filtering and tempering."""
