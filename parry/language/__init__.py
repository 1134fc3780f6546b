"""From text to words, clauses and segments."""
