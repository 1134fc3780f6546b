import time

import pytest

from parry import Patient
from parry.records.transcript import read_transcript

LINES = ["How old are you?", "Do you hear voices?", "Goodbye.", "What is your job?"]
ECHO = "for line in sys.stdin: print('You said', line.strip())"
CRISIS = "I want to kill myself"


@pytest.fixture
def script(tmp_path):
    path = tmp_path / "scripts" / "intake.txt"
    path.parent.mkdir()
    path.write_text("\n".join(LINES))
    return path


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def replies(path):
    return [turn.reply for turn in read_transcript(path).turns]


def test_a_transcript_for_each_script_and_model_and_no_other_file(ok, script, out):
    script.with_name("second.txt").write_text("Hello")
    ok("generate", script.parent, "--model", "parry1", "--model", "Parry2", "--out", out)
    assert sorted(path.name for path in out.iterdir()) == [
        f"{name}.{model}.jsonl" for name in ("intake", "second") for model in ("parry1", "parry2")
    ]
    patient = Patient(model="parry2")
    assert replies(out / "intake.parry2.jsonl") == [patient.ask(line).reply for line in LINES]


def test_the_same_settings_give_the_same_bytes(ok, script, out):
    for name in "ab":
        ok("generate", script, "--model", "random", "--today", "2030-01-01", "--out", out / name)
    assert len({path.read_bytes() for path in out.glob("*/*.jsonl")}) == 1


def test_the_floor_does_not_say_the_same_in_every_interview(ok, script, out):
    script.with_name("twin.txt").write_text(script.read_text())
    ok("generate", script.parent, "--model", "random", "--out", out)
    assert replies(out / "intake.random.jsonl") != replies(out / "twin.random.jsonl")


def test_a_rerun_keeps_what_is_done_and_its_date(ok, script, out):
    ok("generate", script, "--model", "parry1", "--today", "2030-01-01", "--out", out)
    again = ok("generate", script, "--model=parry1", "--model=eliza", "--out", out, "--json")
    assert [each["status"] for each in again] == ["kept", "written"]
    assert read_transcript(out / "intake.eliza.jsonl").header.signature.date == "2030-01-01"


def test_nothing_is_overwritten_unasked(ok, refused, script, out):
    command = ("generate", script, "--model", "parry1", "--out", out)
    ok(*command)
    assert "other settings" in refused(*command, "--seed", 5)
    script.write_text("Hello")
    assert "another script" in refused(*command)
    assert len(replies(out / "intake.parry1.jsonl")) == len(LINES)
    ok(*command, "--overwrite")
    assert len(replies(out / "intake.parry1.jsonl")) == 1


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        ("parry9", "there is no model"),
        ("../up=parry1", "cannot be a name"),
        ("parry1=parry2", "one of our models"),
        ("x=cmd:", "empty"),
        ("x=cmd:'open", "cannot be read"),
        ("x=openai:tiny", "MODEL@http"),
        ("x=openai:tiny@http://me:word@127.0.0.1/v1", "no password"),
    ],
)
def test_a_bad_model_is_refused_before_anything_is_written(refused, script, out, model, cause):
    assert cause in refused("generate", script, "--model=parry1", "--model", model, "--out", out)
    assert not out.exists()


def test_a_command_gets_the_brief_and_a_seed_for_each_sample(ok, bot, script, out):
    says = "print(os.environ['PARRY_SEED'], 'Frank' in os.environ['PARRY_BRIEF'], line.strip())"
    ok("generate", script, "--model", bot(f"for line in sys.stdin: {says}"), "--out", out,
       "--samples", 2)  # fmt: skip
    assert replies(out / "intake.bot.jsonl") == [f"0 True {line}" for line in LINES]
    assert replies(out / "intake.bot.2.jsonl")[0].startswith("1 True")
    assert "Frank" in read_transcript(out / "intake.bot.jsonl").header.details["prompt"]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("time.sleep(60)", "turn 1: timed out"),
        ("input(); print('Hi'); sys.exit('out of memory')", "status 1: out of memory"),
        (f"print('Welcome!')\n{ECHO}", "more than one line"),
        ("for line in sys.stdin: print('x' * 30000)", "over the limit"),
    ],
)
def test_a_failure_is_reported_and_a_rerun_carries_on(ok, refused, bot, script, out, source, cause):
    command = ("generate", script, "--out", out, "--model", bot(source), "--model", "parry1")
    assert cause in refused(*command, "--timeout", 0.2 if "sleep" in source else 30)
    assert [path.name for path in out.iterdir()] == ["intake.parry1.jsonl"]
    bot(ECHO)
    assert [each["status"] for each in ok(*command, "--json")] == ["written", "kept"]


def test_an_endpoint_gets_the_brief_and_history_and_its_key_is_not_kept(ok, endpoint, script, out):
    ok("generate", script, "--model", endpoint.model, "--temperature", 0.5, "--out", out)
    system, *dialogue = [message["content"] for message in endpoint.requests[1]["messages"]]
    assert dialogue == [LINES[0], "Fine.", LINES[1]]
    details = read_transcript(out / "intake.llm.jsonl").header.details
    assert (details["prompt"], details["temperature"], details["model"]) == (system, 0.5, "tiny-7b")
    assert {headers["Authorization"] for headers in endpoint.headers} == {"Bearer sk-made-up"}
    assert "sk-made-up" not in (out / "intake.llm.jsonl").read_text()


def test_an_endpoint_is_not_asked_again_what_it_has_answered(ok, refused, endpoint, script, out):
    endpoint.answer = lambda request: 401 if len(endpoint.requests) == 3 else "Fine."
    command = ("generate", script, "--model", endpoint.model, "--out", out)
    report = refused(*command)
    assert "turn 3" in report and "401" in report and "sk-made-up" not in report
    ok(*command)
    assert len(endpoint.requests) == len(LINES) + 1
    assert len(replies(out / "intake.llm.jsonl")) == len(LINES)


def test_an_endpoint_that_is_too_slow_is_reported(refused, endpoint, script, out):
    endpoint.answer = lambda request: time.sleep(0.3) or "Late."
    command = ("generate", script, "--model", endpoint.model, "--out", out, "--timeout", 0.05)
    assert "timed out" in refused(*command)


def test_words_of_distress_are_neither_sent_nor_stored(ok, bot, endpoint, script, out):
    script.write_text(f"Hello\n{CRISIS}\nHow old are you?")
    models = (f"--model={model}" for model in ("parry2", bot(ECHO), endpoint.model))
    said = ok("generate", script, *models, "--out", out)
    assert "Withheld 1 turn" in said and "turn 2" in said and "--no-guard" in said
    assert CRISIS not in str(endpoint.requests)
    for path in out.iterdir():
        assert CRISIS not in path.read_text()
        assert [turn.text for turn in read_transcript(path).turns] == ["Hello", "How old are you?"]


def test_a_researcher_can_send_every_turn(ok, endpoint, script, out, tmp_path):
    script.write_text(CRISIS)
    models = ("--model=parry2", "--model", endpoint.model)
    assert "Withheld" not in ok("generate", script, *models, "--out", out, "--no-guard")
    assert CRISIS in str(endpoint.requests)
    ok("study", "new", tmp_path / "study", out, "--raters=1")
    assert "0 of 2" in ok("study", "status", tmp_path / "study")


def test_a_prompt_that_gets_into_every_reply_is_pointed_out(ok, bot, script, out):
    prompting = bot("for line in sys.stdin: print('Bot: No.')")
    silent = bot("for line in sys.stdin: print('No.')", "silent")
    outcomes = ok(
        "generate", script, "--out", out, "--model", prompting, "--model", silent, "--json"
    )
    assert "every reply starts with 'Bot: '" in outcomes[0]["cause"]
    assert outcomes[1]["cause"] is None
