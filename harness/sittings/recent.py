"""The interviews last spoken in. Any other is resumed from its transcript when it is next."""

from collections import OrderedDict
from threading import Lock, Thread
from typing import Any

from parry.records.interview import Interview

INTERVIEWS_KEPT = 400
TRANSCRIPT_BYTES_KEPT = 20_000_000


def close(interview: Interview[Any]) -> None:
    """Stop any outside system. Nobody waits for that, as the wait would give it away."""
    if stop := getattr(interview.patient, "close", None):
        Thread(target=stop, daemon=False).start()


class Recent:
    def __init__(self) -> None:
        self.interviews: OrderedDict[str, Interview[Any]] = OrderedDict()  # by the sitting's id
        self.lock = Lock()

    def take(self, sitting: str) -> Interview[Any] | None:
        """Its open interview, unless the transcript has changed since."""
        with self.lock:
            interview = self.interviews.pop(sitting, None)
        if interview and interview.size != interview.size_on_disk():
            close(interview)
            return None
        return interview

    def keep(self, sitting: str, interview: Interview[Any]) -> None:
        with self.lock:
            self.interviews[sitting] = interview
            size = sum(each.size for each in self.interviews.values())
            while len(self.interviews) > INTERVIEWS_KEPT or size > TRANSCRIPT_BYTES_KEPT:
                _, oldest = self.interviews.popitem(last=False)
                size -= oldest.size
                close(oldest)

    def forget(self, *sittings: str) -> None:
        for interview in filter(None, map(self.take, sittings)):
            close(interview)

    def close(self) -> None:
        self.forget(*self.interviews)
