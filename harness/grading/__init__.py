"""Grading: transcript -> marks, procedure and technique -> score -> debrief."""
