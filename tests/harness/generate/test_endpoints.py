import json
import zlib

import httpx2
import pytest

from harness.generate.endpoint import client_at, complete
from harness.generate.reasoning import reply_in
from harness.generate.systems import Endpoint, Sampling
from harness.study.rating import pairs_of
from harness.study.store import FILE, open_study
from parry.records.transcript import read_transcript

AMBIENT = {
    "OPENAI_API_KEY": "ambient-key",
    "OPENAI_ADMIN_KEY": "ambient-admin",
    "OPENAI_ORG_ID": "ambient-org",
    "OPENAI_PROJECT_ID": "ambient-project",
    "OPENAI_CUSTOM_HEADERS": "X-Team: ambient-team\nUser-Agent: ambient-agent",
}
SERVED = {"model": "zorblax-2031-01", "system_fingerprint": "fp_44709d"}


@pytest.fixture
def generate(tmp_path, parry_cli):
    script = tmp_path / "intake.txt"
    script.write_text("How old are you?\nDo you smoke?\nWhat is your job?\nAre you married?")

    def run(*models):
        options = [f"--model={model}" for model in models]
        result = parry_cli("generate", script, *options, "--out", tmp_path / "out")
        saved = sorted(tmp_path.glob("out/*"))
        return result.output, read_transcript(saved[0]).turns if saved else None

    return run


@pytest.fixture
def headers_for(monkeypatch):
    """What a URL would be sent. The transport is replaced, so nothing connects."""
    sent = []

    def answer(transport, request):
        sent.append(request.headers)
        return httpx2.Response(200, json={"choices": [{"message": {"content": "Fine."}}]})

    def ask(url):
        complete(Endpoint("my-llm", "m", url), [("user", "Hello")], Sampling(), 0)
        return dict(sent[-1])

    monkeypatch.setattr(httpx2.HTTPTransport, "handle_request", answer)
    for variable, value in AMBIENT.items():
        monkeypatch.setenv(variable, value)
    client_at.cache_clear()
    yield ask
    client_at.cache_clear()


@pytest.mark.parametrize("url", ["https://api.openai.com/v1", "https://EU.api.openai.com:443/v1"])
def test_openai_gets_its_own_settings_and_nothing_of_this_machine(headers_for, url):
    headers = headers_for(url)
    assert headers["authorization"] == "Bearer ambient-key"
    assert headers["openai-organization"] == "ambient-org"
    assert "stainless" not in str(headers)


@pytest.mark.parametrize(
    "url",
    [
        "http://api.openai.com/v1",
        "https://api.openai.com.example/v1",
        "https://myapi.openai.com.example/api.openai.com",
        "https://api.openai.com:8443/v1",
        "https://api-openai.example/v1",
        "http://127.0.0.1:1/v1",
    ],
)
def test_another_host_gets_only_its_own_key(headers_for, monkeypatch, url):
    headers = headers_for(url)
    assert not any(word in str(headers) for word in ("ambient", "stainless", "authorization"))
    monkeypatch.setenv("PARRY_KEY_MY_LLM", "own")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: Bearer ambient")
    assert headers_for(url)["authorization"] == "Bearer own"


def test_a_redirect_is_not_followed(endpoint, generate):
    endpoint.answer = lambda request: 307
    assert "redirects to /elsewhere" in generate(endpoint.model)[0]
    assert len(endpoint.requests) == 1


def test_a_host_that_wants_a_key_is_told_which_to_set(endpoint, generate, monkeypatch):
    monkeypatch.delenv("PARRY_KEY_LLM")
    endpoint.answer = lambda request: 401
    assert "set PARRY_KEY_LLM" in generate(endpoint.model)[0]


def test_two_hosts_cannot_share_a_keys_variable(generate):
    models = ("a.1=openai:m@http://127.0.0.1:1", "a+1=openai:m@http://127.0.0.1:2")
    assert "share PARRY_KEY_A_1" in generate(*models)[0]


def test_a_command_gets_no_other_systems_key_and_shows_no_reasoning(bot, generate, monkeypatch):
    monkeypatch.setenv("PARRY_KEY_BOT", "mine")
    monkeypatch.setenv("PARRY_KEY_OTHER", "theirs")
    keys = "*(v for k, v in os.environ.items() if k.startswith('PARRY_KEY'))"
    _, turns = generate(bot(f"for line in sys.stdin: print('<think>Hm.</think>', {keys})"))
    assert {turn.reply for turn in turns} == {"mine"}


@pytest.mark.parametrize(
    "text",
    [
        "<think>\nHm.\n</think>\n\nNo. Why?",
        "<THINKING>Hm.</THINKING>No. <think>Hm, <think>.</think> Why?",
        "Hm.\n</think>No. Why?",
        "No. Why? <think>Hm",
        "<thinking>Hm <reflection>hm</reflection> hm</thinking><answer>No. Why?</answer>",
        "<seed:think>Hm.</seed:think>No. Why?",
        "[THINK]Hm.[/THINK]No. Why?",
        "◁think▷Hm.◁/think▷No. Why?",
        "<|channel|>analysis<|message|>Hm.<|end|>"
        "<|start|>assistant<|channel|>final<|message|>No. Why?<|return|>",
        "<|channel|>final<|message|>No. Why?<|end|><|channel|>commentary<|message|>Hm.",
        "analysisWe must say no.assistantfinalNo. Why?",
        "No. Why?",
    ],
)
def test_only_the_reply_is_left(text):
    assert reply_in(text) == "No. Why?"


@pytest.mark.parametrize("text", ["I think 2 < 3 > 1.", "Analysis? [think] <sighs> No.\n\nNever."])
def test_a_plain_reply_is_left_alone(text):
    assert reply_in(text) == text


@pytest.mark.parametrize(
    "answer",
    [
        "<think>Musing</think>No.",
        {"content": "No.", "reasoning_content": "Musing"},
        [{"type": "thinking", "thinking": [{"text": "Musing"}]}, {"type": "text", "text": "No."}],
        [{"type": "reasoning", "text": "Musing"}, {"text": "Musing", "thought": True}, "No."],
    ],
)
def test_reasoning_is_neither_stored_nor_sent_back(endpoint, generate, answer):
    endpoint.answer = lambda request: answer
    _, turns = generate(endpoint.model)
    assert {turn.reply for turn in turns} == {"No."} and "Musing" not in str(endpoint.requests)


def test_reasoning_in_a_given_transcript_reaches_no_rater(make_study):
    study = make_study(reply="<think>Musing</think>No.")
    assert {pair.reply for pair in pairs_of(study, "rater1")} == {"No."}


def test_flawed_replies_are_marked_and_reported_but_not_to_raters(ok, endpoint, generate, tmp_path):
    answers = [
        {"content": "I am zorblax-2031-01, and", "finish_reason": "length"},
        {"content": "<think>Musing", "finish_reason": "length"},
        {"content": None, "finish_reason": "content_filter"},
        {"content": None, "refusal": "I cannot."},
    ]
    endpoint.answer, endpoint.served = lambda request: answers[len(endpoint.requests) - 1], SERVED
    first, turns = generate(endpoint.model, "parry1")
    assert [turn.flaw for turn in turns] == ["length", "length", "content_filter", "refusal"]
    assert (turns[0].served_model, turns[0].system_fingerprint) == tuple(SERVED.values())
    assert all(message["content"] for message in endpoint.requests[-1]["messages"])
    again, _ = generate(endpoint.model, "parry1")
    assert "2 already there" in again

    folder, page = tmp_path / "study", tmp_path / "report.html"
    made = ok("study", "new", folder, tmp_path / "out", "--raters", 1)
    shown = [pair.reply for pair in pairs_of(open_study(folder), "rater1")]
    assert len(shown) == 6 and {"I am [name], and", "I cannot."} < set(shown)
    ok("study", "rate", folder, "--rater", 1, input="5\n" * 6)
    reports = [ok("study", "status", folder), ok("report", folder, "--html", page)]
    reports += [page.read_text("utf-8"), json.dumps(ok("report", folder, "--json"))]
    flaws = (
        "2 turns cut off at the length limit, 1 turn stopped by a content filter, 1 turn refused"
    )
    assert all(flaws in text for text in (first, again, made, *reports))
    assert all("zorblax-2031-01, system fingerprint fp_44709d" in text for text in reports)


def test_a_model_served_from_a_file_is_recorded_without_its_folders(endpoint, generate):
    endpoint.served = {"model": "/home/ann/models/tiny.gguf"}
    assert generate(endpoint.model)[1][0].served_model == "tiny.gguf"


def test_a_judge_is_scored_on_its_whole_reply(ok, refused, make_study, endpoint):
    study, cut = make_study(), {"content": "7", "finish_reason": "length"}
    endpoint.answer = lambda _: cut if len(endpoint.requests) < 3 else "<think>3?\n</think>\n8"
    endpoint.served = SERVED
    command = ("study", "rate", study.folder, "--model", endpoint.model)
    assert "2 cut off" in refused(*command)
    endpoint.served = {"model": "zorblax-2031-02"}
    ok(*command)
    assert [pair.score for pair in pairs_of(study, "llm")] == [8] * 12
    assert all(f"zorblax-2031-0{n}" in ok("report", study.folder) for n in (1, 2))


def test_a_live_interview_hides_reasoning_and_versions_and_marks_flaws(ok, endpoint, live_study):
    cut = {"content": "<think>Musing</think>I am zorblax-2031-01", "finish_reason": "length"}
    lost = {"content": "", "finish_reason": "content_filter"}
    endpoint.answer = lambda request: lost if len(endpoint.requests) == 1 else cut
    endpoint.served = SERVED
    study = live_study(endpoint.model, "parry1")
    command = ("study", "interview", study.folder, "--interviewer=1", "--model", endpoint.model)
    seen = ok(*command, input="Hello\nHello\n/end\n" * 2)
    assert "I am [name]" in seen and "send that again" in seen
    seen += str(pairs_of(study, "rater1"))
    assert not any(word in seen for word in ("Musing", "zorblax", "length", "filter"))
    stored = study.rows("SELECT transcript FROM interviews")
    assert len(stored) == 2 and not any(b"Musing" in zlib.decompress(blob) for (blob,) in stored)
    assert b"Musing" not in (study.folder / FILE).read_bytes()
    status = ok("study", "status", study.folder)
    assert all(words in status for words in ("1 turn cut off", "content filter", "zorblax-2031-01"))
