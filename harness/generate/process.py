"""A command as a model: it reads a line, and answers with a line."""

import os
import queue
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import IO

from harness.generate.systems import MAX_REPLY_CHARACTERS, NoReply
from parry.errors import explain

MAX_LINE_BYTES = 50 * MAX_REPLY_CHARACTERS  # a reply, and the reasoning before it
MAX_UNREAD_LINES = 100
SECONDS_TO_EXIT = 1.0


class Process:
    """One run of the command, which lasts for one interview."""

    def __init__(
        self, words: Sequence[str], environment: Mapping[str, str], timeout: float
    ) -> None:
        self.timeout = timeout
        self.lines: queue.Queue[bytes] = queue.Queue(MAX_UNREAD_LINES)  # b"" marks the end
        self.complaints: deque[bytes] = deque(maxlen=1)
        try:
            self.child = subprocess.Popen(
                words,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,  # on the screen, it would unblind a live interview
                env={**environment, "PYTHONUNBUFFERED": "1", "PYTHONUTF8": "1"},
                start_new_session=True,  # so that its own children can be stopped with it
            )
        except OSError as error:
            raise NoReply(f"the command did not start: {explain(error)}") from None
        assert self.child.stdin
        self.input = self.child.stdin
        threading.Thread(target=self.listen, args=[self.child.stdout], daemon=True).start()
        self.errors = threading.Thread(target=self.overhear, args=[self.child.stderr], daemon=True)
        self.errors.start()

    def listen(self, stream: IO[bytes]) -> None:
        with stream, suppress(queue.Full):
            while line := stream.readline(MAX_LINE_BYTES):
                if line.strip():
                    self.lines.put_nowait(line)
            self.lines.put_nowait(b"")

    def overhear(self, stream: IO[bytes]) -> None:
        with stream:
            self.complaints.extend(filter(bytes.strip, iter(lambda: stream.readline(300), b"")))

    def check_silent(self, seconds: float = 0) -> None:
        """A greeting or a second line would put every later reply against the wrong question."""
        with suppress(queue.Empty):
            if self.lines.get(timeout=seconds):
                hint = "it must print no greeting, and each reply on one line"
                raise NoReply(f"the command printed more than one line for a turn; {hint}")
            self.lines.put(b"")

    def reply(self, text: str) -> str:
        self.check_silent()
        with suppress(OSError):  # if it has exited, the end of its output says so
            self.input.write(" ".join(text.split()).encode(errors="replace") + b"\n")
            self.input.flush()
        try:
            line = self.lines.get(timeout=self.timeout)
        except queue.Empty:
            hint = "does the command flush each line?"
            raise NoReply(f"timed out after {self.timeout:g} s; {hint}") from None
        if not line:
            self.close()
            self.errors.join(SECONDS_TO_EXIT)
            said = "".join(f": {each.decode(errors='replace').strip()}" for each in self.complaints)
            raise NoReply(f"the command exited with status {self.child.returncode}{said}")
        try:
            return line.decode("utf-8-sig")
        except UnicodeDecodeError:
            raise NoReply("the command's reply is not UTF-8") from None

    def close(self) -> None:
        if self.input.closed:
            return
        with suppress(OSError):
            self.input.close()
        with suppress(subprocess.TimeoutExpired):
            self.child.wait(SECONDS_TO_EXIT)
        with suppress(ProcessLookupError, PermissionError):
            if sys.platform == "win32":
                self.child.kill()
            else:
                os.killpg(self.child.pid, signal.SIGKILL)
        self.child.wait()
