"""A class: its students, their attempts, and a teacher's corrections."""
