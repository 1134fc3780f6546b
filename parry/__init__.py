"""A simulated paranoid patient, after Colby's PARRY."""

from typing import TYPE_CHECKING

from parry.errors import ParryError
from parry.version import __version__

if TYPE_CHECKING:
    from parry.patient import Patient, Turn

MODELS = ("parry3", "parry2", "parry1", "eliza", "random")

__all__ = ["MODELS", "ParryError", "Patient", "Turn", "__version__"]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that `parry --help` does not wait for the engine.
    if name in ("Patient", "Turn"):
        from parry import patient

        return getattr(patient, name)
    raise AttributeError(f"module 'parry' has no attribute {name!r}")
