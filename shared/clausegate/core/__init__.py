"""Types, errors, settings and the protocols for I/O. Imports nothing else of ours, and nothing heavy."""
