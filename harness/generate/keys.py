"""Which key may go where. OpenAI's settings are for OpenAI alone."""

import os
import re
from urllib.parse import urlsplit

from harness.generate.systems import KEY_PREFIX, Endpoint, key_variable
from parry.errors import ParryError

OPENAI_HOST = re.compile(r"([a-z0-9-]+\.)?api\.openai\.com(:443)?")  # `eu.` and other regions


def is_openai(url: str) -> bool:
    place = urlsplit(url)
    return place.scheme == "https" and bool(OPENAI_HOST.fullmatch(place.netloc.lower()))


def key_variables(endpoint: Endpoint) -> list[str]:
    return [key_variable(endpoint.name), *["OPENAI_API_KEY"] * is_openai(endpoint.url)]


def key_of(endpoint: Endpoint) -> str:
    for variable in key_variables(endpoint):
        if key := os.environ.get(variable, "").strip():
            if not (key.isascii() and key.isprintable()):
                raise ParryError(f"{variable} has characters that no key has")
            return key
    return ""


def key_advice(endpoint: Endpoint) -> str:
    """What to do when the endpoint will not let us in."""
    variables = " or ".join(key_variables(endpoint))
    if key_of(endpoint):
        return f"check the key in {variables}"
    withheld = os.environ.get("OPENAI_API_KEY") and not is_openai(endpoint.url)
    return f"set {variables} to its key" + " (OPENAI_API_KEY goes only to OpenAI)" * bool(withheld)


def environment_for(name: str) -> dict[str, str]:
    """A command is the user's own program, so it lacks only the keys of the other systems."""
    return {
        variable: value
        for variable, value in os.environ.items()
        if variable == key_variable(name) or not variable.startswith(KEY_PREFIX)
    }
