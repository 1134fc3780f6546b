"""The web server, and thin pages over a class or a study."""
