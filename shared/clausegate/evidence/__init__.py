"""Sentences, passages, the index and fusion. Imports nothing, as functions without numpy use `sentences`."""
