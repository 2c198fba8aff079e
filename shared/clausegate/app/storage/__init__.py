"""How records, readings and indexes are keyed, written and cached."""
