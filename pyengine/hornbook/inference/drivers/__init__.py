"""The loops that methods share: independent draws, chains and filtering."""
