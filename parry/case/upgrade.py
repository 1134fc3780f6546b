"""Reading the mind of a format-1 case, which had four fixed emotions and one policy."""

from parry.case.data import Chance, Data
from parry.case.mind import HELPFUL, Condition, Feeling, Level, Mind, Move, Reaction, Temperament
from parry.case.source import Source

# These wordings stood in voice.toml.
REACTING = ("walks_out", "ashamed", "afraid", "angry")
CLOSED_IN_A_ROW = 6


class FirstMind(Data, frozen=True):
    temperaments: dict[str, Temperament]
    decay: dict[str, Level]
    fear_decay_on_flare: Level
    guarded_above: Level
    overwrought_above: Level
    walks_out_above: Level
    confides_above: Chance
    beliefs: dict[str, Chance]
    moves: dict[str, Move]


def is_first_mind(source: Source) -> bool:
    return "feelings" not in source.table and "guarded_above" in source.table


def upgraded_move(name: str, move: Move) -> Move:
    """Three moves were known by their names."""
    return Move(
        meanings=move.meanings,
        when_raised=name == "sore_subject",
        open_question=name == "open_question",
        closed_questions=CLOSED_IN_A_ROW * (name == "interrogate"),
        stirs=move.stirs,
        likelihood=move.likelihood,
    )


def upgraded_mind(source: Source, voice: Source) -> Mind:
    old = source.convert(source.table, FirstMind)
    fades = {name: old.decay.get(name, 0.0) for name in ("fear", "anger", "mistrust", "shame")}
    say = {key: voice.convert(voice.table.get(key), tuple[str, ...], key) for key in REACTING}

    def aroused(level: float) -> dict[str, float]:
        return {"fear": level, "anger": level}

    overwrought = old.overwrought_above
    conditions = {
        "walks_out": Condition(any_above=aroused(old.walks_out_above)),
        "ashamed": Condition(any_above=aroused(overwrought), above={"shame": old.guarded_above}),
        "afraid": Condition(above={"fear": overwrought}),
        "angry": Condition(above={"anger": overwrought}),
    }
    return Mind(
        feelings={
            "fear": Feeling(fades=fades["fear"], fades_on_flare=old.fear_decay_on_flare),
            "anger": Feeling(fades=fades["anger"]),
            "mistrust": Feeling(fades=fades["mistrust"], follows=0.5, scars=0.1),
            "shame": Feeling(fades=fades["shame"], enlarges=("fear", "anger")),
        },
        beliefs=old.beliefs,
        temperaments=old.temperaments,
        moves={name: upgraded_move(name, move) for name, move in old.moves.items()},
        calm=(Condition(at_most=aroused(old.guarded_above)),),
        confides=(Condition(believes={HELPFUL: old.confides_above}),),
        reactions={
            key: Reaction(does="leave" if key == "walks_out" else "refuse", when=when, say=say[key])
            for key, when in conditions.items()
        },
    )
