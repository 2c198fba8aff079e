"""The `clausegate` command."""
