"""A case: the files in patterns/, read, validated and checked."""
