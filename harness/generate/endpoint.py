"""A language model at an OpenAI-compatible endpoint, through the official client."""

import re
from collections.abc import Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import UNSET, UnsetType

from harness.generate.keys import is_openai, key_advice, key_of
from harness.generate.reasoning import reply_in
from harness.generate.systems import Endpoint, NoReply, Sampling
from parry.errors import ParryError
from parry.records.turn import Flaw, Turn

if TYPE_CHECKING:
    from httpx2 import Request
    from openai import APIStatusError, OpenAI

Message = tuple[str, str]  # a role, and its words

MAX_NAME_CHARACTERS = 200
FINISH_REASONS: dict[str, Flaw] = {
    **dict.fromkeys(("length", "max_tokens", "model_length"), "length"),
    **dict.fromkeys(("content_filter", "safety", "recitation"), "content_filter"),
    "refusal": "refusal",
}


class Part(msgspec.Struct):
    type: str = "text"
    text: Any = None
    refusal: str | None = None
    thought: bool | None = None


class Said(msgspec.Struct):
    """Reasoning that comes in a field of its own is never read."""

    content: str | list[Part | str] | None = None
    refusal: str | None = None


class Choice(msgspec.Struct):
    message: Said | None = None
    finish_reason: str | None = None


class Completion(msgspec.Struct):
    choices: list[Choice]
    model: Any = None
    system_fingerprint: Any = None


def set_headers(request: "Request", key: str) -> None:
    """Set the headers as a request leaves.

    The client adds some that describe this machine, and some from OPENAI_* variables, which
    may have any name. So for another host, none of the client's is kept.
    """
    headers = request.headers
    if is_openai(str(request.url)):
        for name in [name for name in headers if name.startswith("x-stainless-")]:
            del headers[name]
        return
    headers.clear()
    headers["Host"] = request.url.netloc.decode()
    headers["Accept"] = headers["Content-Type"] = "application/json"
    headers["Content-Length"] = str(len(request.read()))
    headers["User-Agent"] = "parry-patient"
    if key:
        headers["Authorization"] = f"Bearer {key}"


@cache
def client_at(url: str, key: str) -> "OpenAI":
    try:
        from openai import DefaultHttpxClient, OpenAI
    except ImportError:
        raise ParryError("an endpoint needs: pip install 'parry-patient[openai]'") from None
    # A redirect would take the interview to an address that the user did not give.
    hook = partial(set_headers, key=key)
    http = DefaultHttpxClient(follow_redirects=False, event_hooks={"request": [hook]})
    return OpenAI(base_url=url, api_key=key or "none", http_client=http)  # it insists on a key


def version_in(value: object) -> str | UnsetType:
    """A local server may name its model by a file, whose folders are nobody's business."""
    name = re.sub(r"^(?:[/\\~.]|[A-Za-z]:[/\\]).*[/\\](?=.)", "", str(value or "")[:4096])
    return name[:MAX_NAME_CHARACTERS] or UNSET


def turn_of(text: str, completion: Completion) -> Turn:
    choice = completion.choices[0]
    said = choice.message or Said()
    given = said.content if isinstance(said.content, list) else [said.content or ""]
    parts = [Part(text=part) if isinstance(part, str) else part for part in given]
    spoken = (part for part in parts if part.type in ("text", "output_text") and not part.thought)
    words = reply_in("".join(part.text or "" for part in spoken))
    refusal = said.refusal or "".join(part.refusal or "" for part in parts)
    finish = "refusal" if refusal else (choice.finish_reason or "").lower()
    return Turn(
        text,
        words or reply_in(refusal),
        flaw=FINISH_REASONS.get(finish, UNSET),
        served_model=version_in(completion.model),
        system_fingerprint=version_in(completion.system_fingerprint),
    )


def cause_of(error: "APIStatusError", endpoint: Endpoint) -> str:
    key, response = key_of(endpoint), error.response
    cause = str(error)
    if response.is_redirect:
        target = response.headers.get("Location", "another address")
        cause = f"{endpoint.url} redirects to {target}; if you trust that, give its URL instead"
    cause = (cause.replace(key, "[key]") if key else cause)[:300]  # servers may quote it
    wants_key = error.status_code in (401, 403) or re.search(r"api.?key|authoriz", cause, re.I)
    return f"{cause}; {key_advice(endpoint)}" if wants_key else cause


def complete(
    endpoint: Endpoint, messages: Sequence[Message], sampling: Sampling, seed: int
) -> Turn:
    """The last message, answered. The client tries twice more after a time-out or passing fault."""
    chat, text = client_at(endpoint.url, key_of(endpoint)).chat.completions, messages[-1][1]
    import openai

    request: dict[str, Any] = {
        "model": endpoint.model,
        "messages": [{"role": role, "content": words} for role, words in messages],
        "seed": seed,
    }
    if sampling.temperature is not None:
        request["temperature"] = sampling.temperature
    try:
        answer = chat.create(**request, timeout=sampling.timeout)  # it validates nothing
        return turn_of(text, msgspec.convert(answer.to_dict(warnings=False), Completion))
    except openai.APITimeoutError:
        raise NoReply(f"timed out after {sampling.timeout:g} s") from None
    except openai.APIConnectionError:
        raise NoReply(f"cannot connect to {endpoint.url}") from None
    except openai.APIStatusError as error:
        if error.code == "content_filter":  # the question was filtered, and would be again
            return Turn(text, "", flaw="content_filter")
        raise NoReply(cause_of(error, endpoint)) from None
    except (openai.OpenAIError, AttributeError, LookupError, TypeError, ValueError):
        raise NoReply(f"{endpoint.url} did not answer with a chat completion") from None
