"""Training and measuring the embedded judge. docs/judge.md has the steps."""
