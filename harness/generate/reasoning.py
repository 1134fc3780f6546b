"""A model may think aloud before it answers. Only what it then says is its reply."""

import re

from msgspec.structs import replace

from parry.records.turn import Turn

THOUGHT = r"(?:\w+:)?(?:think|thinking|thoughts?|reason|reasoning|reflection|analysis|scratchpad)"
# Each family of models has its own brackets. They are all rewritten as the first.
DIALECTS = (
    (r"(?-i:\[(/?)THINK\])", r"<\1think>"),
    (r"◁(/?)think▷", r"<\1think>"),
    (r"<\|(?:begin_of_thought|start_thinking)\|>|<\|channel>thought", "<think>"),
    (r"<\|(?:end_of_thought|end_thinking)\|>|<channel\|>", "</think>"),
    # Harmony has channels, of which only `final` is for the user.
    (r"<\|channel\|>\s*final\b[^<]*(?:<\|constrain\|>[^<]*)?<\|message\|>", "</think>"),
    (r"(?:<\|start\|>\w*)?<\|channel\|>", "<think>"),
    # Some servers drop harmony's brackets, and leave the channels' names run together.
    (r"(?-i:\Aanalysis(?=[A-Z]))", "<think>"),
    (r"assistantfinal", "</think>"),
)
TAG = re.compile(rf"<(/?)({THOUGHT})(?:\s[^<>]{{0,200}})?>", re.I)
WRAPPER = re.compile(
    r"</?(?:answer|response|final|final_answer|output)>|<\|start\|>\w*|"
    r"<\|(?:end|return|message|(?:begin|end)_of_solution|(?:start|end)_response)\|>",
    re.I,
)


def reply_in(text: str) -> str:
    """The text outside its thoughts. One that is never closed runs to the end."""
    for dialect, common in DIALECTS:
        text = re.sub(dialect, common, text, flags=re.I)
    said, *rest = TAG.split(text)
    thought = None
    for closes, name, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        if not closes:
            thought = thought or name.lower()
        elif not thought:  # the chat template opened it, so all before it was thought
            said = after
        elif name.lower()[:5] == thought[:5]:  # <think> is at times closed by </thinking>
            said, thought = f"{said.rstrip()} {after.lstrip()}", None
    return WRAPPER.sub("", said).strip()


def without_reasoning(turn: Turn) -> Turn:
    """A stored turn of an outside system. If it holds only thought, it was cut off."""
    if (reply := reply_in(turn.reply)) == turn.reply.strip():
        return turn
    return replace(turn, reply=reply, flaw=turn.flaw if reply else "length")
