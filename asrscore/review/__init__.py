"""The user's corrections, notes, tags and exclusions: making them, and putting them into a corpus."""
