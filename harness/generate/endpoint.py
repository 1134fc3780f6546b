"""A language model at an OpenAI-compatible endpoint, through the official client."""

import os
import re
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from harness.generate.systems import Endpoint, NoReply, Sampling
from parry.errors import ParryError

if TYPE_CHECKING:
    from openai import OpenAI

Message = tuple[str, str]  # a role, and its words


def key_of(endpoint: Endpoint) -> str:
    own = "PARRY_KEY_" + re.sub(r"\W", "_", endpoint.name).upper()
    return (os.environ.get(own) or os.environ.get("OPENAI_API_KEY") or "").strip()


@cache
def client_at(url: str, key: str) -> "OpenAI":
    try:
        from openai import OpenAI
    except ImportError:
        raise ParryError("an endpoint needs: pip install 'parry-patient[openai]'") from None
    if not (key.isascii() and key.isprintable()):
        raise ParryError("the API key in the environment has characters that no key has")
    return OpenAI(base_url=url, api_key=key or "none")  # local servers want none; the client does


def complete(endpoint: Endpoint, messages: Sequence[Message], sampling: Sampling, seed: int) -> str:
    """The model's answer. The client tries twice more after a time-out or a passing fault."""
    key = key_of(endpoint)
    client = client_at(endpoint.url, key)
    import openai

    request: dict[str, Any] = {
        "model": endpoint.model,
        "messages": [{"role": role, "content": words} for role, words in messages],
        "seed": seed,
    }
    if sampling.temperature is not None:
        request["temperature"] = sampling.temperature
    try:
        answer = client.chat.completions.create(**request, timeout=sampling.timeout)
        message = answer.choices[0].message
        words: str = (message.content or message.refusal or "").strip()
    except openai.APITimeoutError:
        raise NoReply(f"timed out after {sampling.timeout:g} s") from None
    except openai.APIConnectionError:
        raise NoReply(f"cannot connect to {endpoint.url}") from None
    except openai.OpenAIError as error:
        cause = str(error).replace(key, "[key]") if key else str(error)  # servers may quote it
        raise NoReply(cause[:300]) from None
    except (AttributeError, LookupError, TypeError, ValueError):  # the client validates nothing
        raise NoReply(f"{endpoint.url} did not answer with a chat completion") from None
    return words
