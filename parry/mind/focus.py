"""Focus follows what the patient says: which scenes are within reach of the next question."""

from msgspec.structs import replace

from parry.case.meanings import lineage
from parry.mind.moment import Moment
from parry.recognition.context import FADING, IN_FOCUS, MENTIONED
from parry.records.state import Subject

FAINTEST = 0.1


def scenes_of(moment: Moment, subject: Subject) -> list[str]:
    """An entry's own scene, and those that list the narrowest name for its meaning."""
    subjects, closed = moment.repertoire.subjects, moment.closed_scenes
    if subject.entry in subjects.entries:
        return [subjects.scene_of[subject.entry]]
    listing = (subjects.opened_by.get(name, ()) for name in lineage(subject.meaning))
    opened = ([scene for scene in scenes if scene not in closed] for scenes in listing)
    return next(filter(None, opened), [])


def more_of_scene(moment: Moment) -> str:
    """A further line on the subject in focus."""
    subject, reach = moment.focus.subject, moment.focus.reach
    is_same = subject == moment.subject_before
    names = [name for name in reach if reach[name] == IN_FOCUS] if is_same else []
    scenes = map(moment.case.scenes.get, names or (scenes_of(moment, subject) if subject else ()))
    lines = moment.sayable(tuple(line for scene in scenes if scene for line in scene.more))
    return next(map(moment.wording.filled, moment.wording.unsaid(lines)), "")


def refocus(moment: Moment, reply: str) -> None:
    """The subject's scenes come first, then whatever the reply mentions, then the recent ones."""
    subject, scenes = moment.focus.subject, moment.case.scenes
    reach = dict(moment.focus.reach)
    leading = [name for name in scenes if scenes[name].after in moment.decided.disclosed]
    if subject and subject != moment.subject_before:
        leading = leading or scenes_of(moment, subject)
        if not leading or any(reach.get(name) != IN_FOCUS for name in leading):
            reach = {name: near * FADING for name, near in reach.items()}
        else:  # the scene goes on, and what it mentioned in passing slips away
            reach = {n: near if n in leading else near * FADING**0.5 for n, near in reach.items()}
    reach |= {n: max(reach.get(n, 0), MENTIONED) for n in moment.repertoire.scenes_in(reply)}
    reach |= dict.fromkeys(leading, IN_FOCUS)
    closed = moment.closed_scenes
    kept = {n: round(near, 2) for n, near in reach.items() if near >= FAINTEST and n not in closed}
    main = moment.heard.main
    asked = main.words if main and main.asks else moment.focus.asked
    moment.focus = replace(moment.focus, reach=kept, asked=asked)
