"""`parry2`: the paper's patterns."""
