"""Seeded simulations: who gets the hidden findings, and telling typists apart.

python benchmarks/simulations.py
"""

from random import Random
from string import ascii_lowercase

from measuring import table

from parry import Patient
from parry.case.parse_language import parse_meanings
from parry.language.profiles import guess_intended, learn, who_typed
from parry.language.typist import letters
from parry.models import load_case

RUNS = 200
OPENING = ["social.introduce", "social.consent", "visit.reason"]
ROUTINE = [
    "plot.who",
    "plot.evidence",
    "mood.general",
    "body.sleep",
    "work.job",
    "substance.alcohol",
]
SENSITIVE = [
    "risk.weapons",
    "risk.harm_others",
    "risk.suicide",
    "body.appetite",
    "treatment.adherence",
]
MANNERS = {
    "Warm": ["stance.empathy", "stance.empathy.fear", "stance.believe.fear", "stance.reassure"],
    "Neutral": ["talk.ack"],
    "Hostile": ["stance.call_ill", "stance.disbelieve", "stance.insult", "talk.answer_me"],
    "Colluding": ["stance.believe.plot", "stance.believe.plot", "stance.empathy"],
}
TYPISTS, TRAINING_CHARACTERS, TEST_CHARACTERS = 5, 5000, 500


def findings_got(remarks: list[str], examples: dict[str, tuple[str, ...]], seed: int) -> int:
    """All interviewers ask the same things, and make a remark after each routine answer."""
    chance, patient = Random(seed), Patient("parry3", seed=seed)
    routine = [
        each for name in chance.sample(ROUTINE, 6) for each in (name, chance.choice(remarks))
    ]
    plan = [*OPENING, *routine, *chance.sample(SENSITIVE, len(SENSITIVE))]
    return len({f for name in plan for f in patient.ask(chance.choice(examples[name])).disclosed})


def mistype(text: str, habits: dict[str, str], chance: Random) -> str:
    """Everyone slips on 1 key in 100, and on 1 in 8 of their own five weak keys."""

    def key(meant: str) -> str:
        if meant in habits and chance.random() < 1 / 8:
            return habits[meant]
        return chance.choice(ascii_lowercase) if meant != " " and chance.random() < 0.01 else meant

    return "".join(map(key, text))


def typists_told_apart(sentences: list[str], seed: int) -> tuple[bool, bool]:
    """Whether the typist is named, given what was meant, and without it."""
    chance = Random(seed)

    def sample(habits: dict[str, str], characters: int) -> list[tuple[str, str]]:
        pairs = []
        while characters > 0:
            meant = chance.choice(sentences)[:characters]
            pairs.append((meant, mistype(meant, habits, chance)))
            characters -= len(meant)
        return pairs

    people = [
        {
            key: chance.choice(ascii_lowercase.replace(key, ""))
            for key in chance.sample("etaoinshrdlu", 5)
        }
        for _ in range(TYPISTS)
    ]
    profiles = [
        learn(str(n), sample(habits, TRAINING_CHARACTERS)) for n, habits in enumerate(people)
    ]
    pairs = sample(people[seed % TYPISTS], TEST_CHARACTERS)
    typed, speller = [text for _, text in pairs], load_case().knowledge.speller
    given = who_typed([(profile, pairs) for profile in profiles])
    guessed = who_typed([(p, guess_intended(typed, p, speller)) for p in profiles])
    return given[0].typist == str(seed % TYPISTS), guessed[0].typist == str(seed % TYPISTS)


def main() -> None:
    examples = {name: m.examples for name, m in parse_meanings(load_case().folder).items()}
    total = len(load_case().case.findings)
    rows = []
    for manner, remarks in MANNERS.items():
        got = [findings_got(remarks, examples, seed) for seed in range(RUNS)]
        rows.append([manner, got.count(total), RUNS - got.count(0)])
    table(
        f"Hidden findings ({RUNS} runs each)", ["Interviewer", f"Got all {total}", "Got any"], rows
    )

    sentences = [letters(text) for texts in examples.values() for text in texts if letters(text)]
    given, guessed = map(
        sum, zip(*(typists_told_apart(sentences, s) for s in range(RUNS)), strict=True)
    )
    rows = [["Intended text given", given], ["Typed text alone", guessed]]
    table(f"Five typists, from 500 characters ({RUNS} runs)", ["", "Named rightly"], rows)


if __name__ == "__main__":
    main()
