"""Files to tables: one small module per format."""
