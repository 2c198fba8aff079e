"""The loopback server that gives a laptop the console, and signs its requests to the API."""
