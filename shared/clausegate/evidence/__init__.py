"""Passages, the index, fusion, and the quotes that are cut from them."""
