"""Counts in sentences."""


def counted(number: float, noun: str) -> str:
    """A number with its noun, singular or plural."""
    return f"{number:,.12g} {noun}{'s' * (number != 1)}"
