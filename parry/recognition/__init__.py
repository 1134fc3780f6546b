"""From clauses to meanings: one recogniser for each model."""
