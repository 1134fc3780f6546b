"""`parry3`: sure patterns, and otherwise the meaning whose examples are most alike."""
