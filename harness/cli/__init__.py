"""The commands. Each only parses, calls and prints, and imports what is heavy when it is run."""
