import sys
import unicodedata

from hypothesis import given, seed
from hypothesis import strategies as st

from parry.cli.terminal import plain, progress


def test_escape_codes_are_spelled_out_and_other_text_is_kept():
    assert plain("\x1b[2JŁucja\r\n\t[b]") == "\\x1b[2JŁucja\\r\n\t[b]"


@seed(1)
@given(st.text())
def test_no_control_code_gets_through(text):
    assert all(unicodedata.category(c) != "Cc" or c in "\t\n" for c in plain(text))


def test_progress_is_silent_off_a_terminal(capsys):
    assert list(progress(iter("abc"), "Working")) == ["a", "b", "c"]
    assert capsys.readouterr() == ("", "")


def test_progress_on_a_terminal_leaves_results_on_stdout(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    for item in progress("ab", "[/x] Working"):
        print(item)
    out, err = capsys.readouterr()
    assert out == "a\nb\n"
    assert "[/x] Working" in err
