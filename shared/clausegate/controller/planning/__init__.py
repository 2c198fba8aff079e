"""The embedded planner: rules that route a question and split it into look-ups."""
