"""A document from its upload to its purge: the use cases, and the workflow steps."""
