"""Ratings -> statistics -> report, and the size that a study needs."""
