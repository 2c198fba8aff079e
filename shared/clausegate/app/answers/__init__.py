"""Questions and their answers: the use cases, and the workflow step."""
