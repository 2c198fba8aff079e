"""The commands' way to the REST API."""
