"""The one error that users are shown without a traceback."""

from pathlib import Path


class ParryError(ValueError):
    """Something that the user can put right. The message says what, and where."""

    def __init__(self, cause: str, path: Path | str | None = None, line: int | None = None) -> None:
        place = f"{path}:{line}" if line else path
        self.path, self.cause = path, cause
        super().__init__(f"{place}: {cause}" if path else cause)


def explain(error: ParryError | OSError) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)
