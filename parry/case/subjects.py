"""Where each answer stands. An answer is known by its key: a meaning, or an entry of a scene."""

from collections.abc import Mapping, Sequence

from parry.case.meanings import broad, narrowest
from parry.case.schema import Scene

WORDS_HEARD = 24  # of the last reply; a follow-up seldom reaches further back


class Subjects:
    def __init__(self, scenes: Mapping[str, Scene]) -> None:
        self.entries = {key: e for scene in scenes.values() for key, e in scene.entries.items()}
        self.scene_of = {key: name for name, scene in scenes.items() for key in scene.entries}
        self.opened_by: dict[str, list[str]] = {}
        for name, scene in scenes.items():
            for meaning in scene.opens:
                self.opened_by.setdefault(meaning, []).append(name)

    def scenes_of(self, key: str) -> Sequence[str]:
        """An entry's own scene, or those that list the narrowest name for a meaning."""
        if key in self.scene_of:
            return (self.scene_of[key],)
        return narrowest(key, self.opened_by) or ()

    def title(self, key: str) -> str:
        return next(iter(self.scenes_of(key)), None) or broad(key)

    def cue(self, key: str, reply: str) -> str:
        """What the encoder is told of the talk so far: the subject, and the end of the reply."""
        title = self.title(key).replace("_", " ").replace(".", " ")
        return " ".join((f"{title}:", *reply.split()[-WORDS_HEARD:]))
