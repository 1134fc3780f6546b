"""`parry1`: topic keywords alone."""
