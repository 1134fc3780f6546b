"""The web server, and the pages on which people rate and interview."""
