"""The web surface: the console, the public pages and the HTTP API."""
