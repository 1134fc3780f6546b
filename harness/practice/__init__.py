"""The practice page: a class interviews the patient in a browser."""
