"""Clausegate beside LlamaIndex, in one run. docs/speed.md gives the method."""
