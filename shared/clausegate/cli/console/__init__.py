"""The console: a static page, and the loopback server that signs its requests to the API."""
