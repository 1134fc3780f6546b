"""The guard for a user in danger."""
