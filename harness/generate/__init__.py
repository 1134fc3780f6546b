"""Putting scripts to models: ours, a command, or an OpenAI-compatible endpoint."""
