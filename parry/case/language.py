"""What the files of patterns/language/ hold: what interviewers say to anybody."""

from parry.case.data import Data, Texts, Wordings

# The response functions that a meaning may point to, each with the braces that it alone fills.
RESPONSES = {
    **dict.fromkeys(("answer", "follow_up", "hear_yes", "hear_no", "carry_on"), ""),
    **dict.fromkeys(("say_again", "leave", "check_summary"), ""),
    **dict.fromkeys(("learn_items", "recall_items", "reverse_items"), "items"),
    **dict.fromkeys(("calculate", "count_down", "spell", "reverse_calendar"), "result"),
}


class Meaning(Data, frozen=True):
    examples: Texts = ()
    gist: str = ""


class Roles(Data, frozen=True):
    """The meanings that play a part in the engine. grammar.toml says what each part is."""

    asides: Texts
    vague: Texts
    tags: Texts
    telling: Texts
    scene_setting: Texts
    summaries: Texts
    reflections: Texts
    assenting: Texts
    not_summaries: Texts
    introductions: Texts
    acknowledging: Texts
    pauses: Texts
    tasks: Texts
    sums: Texts
    serial: Wordings
    going_on: Texts
    hearing_more: Texts
    taking_hints: Texts
    saying_more: Texts
    courtesies: Texts
    murmurs: Texts
    echo: Wordings
    felt: Texts
    family: Wordings
    parents: Wordings


class Signs(Data, frozen=True):
    """The words that show whether a thing was really asked, and of whom."""

    patient: Texts
    others: Texts
    everyone: Texts
    opining: Texts
    before_subject: Texts
    determiners: Texts
    asking: Texts
    deferring: Texts


class Grammar(Data, frozen=True):
    expansions: dict[str, str]
    irregular: dict[str, str]
    suffixes: tuple[tuple[str, str], ...]
    titles: dict[str, str]
    not_contractions: Texts
    name_checks: Texts
    not_names: Texts
    hesitations: Texts
    interjections: Texts
    asides: Texts
    closing_asides: Texts
    fillers: Texts
    lead_ins: dict[str, Texts]
    openers: dict[str, Texts]
    politeness: Texts
    statements: Texts
    frames: Texts
    embedding: Texts
    addressees: Texts
    riders: Texts
    connectives: Texts
    conjunctions: Texts
    negations: Texts
    denials: Texts
    idle_negations: Texts
    relatives: dict[str, Texts]
    pronouns: dict[str, str]
    dummies: Texts
    anaphors: Texts
    segment_openers: Texts
    segment_closers: Texts
    never_dropped: Texts
    opposites: dict[str, str]
    remarks: Texts
    opinions: Texts
    about_him: Texts
    about_others: Texts
    high_stakes: Texts
    joint: Texts
    lists: Texts
    commonest: Texts
    concerns: Texts
    responses: dict[str, str]
    kindred_follow_ups: dict[str, str]
    reflections: dict[str, str]
    introductions: Texts
    honorifics: dict[str, str]
    numbers: dict[str, int]
    operators: dict[str, Texts]
    backwards: Texts
    instructions: Texts
    farewells: Texts
    after_farewell: Texts
    reporting: Texts
    repairs: Texts
    lasting_pronouns: Texts
    kin: dict[str, str]
    roles: Roles
    signs: Signs


class Unit(Data, frozen=True):
    of: str
    size: float = 1
    slack: float = 0
    rate: bool = False


class ClaimWords(Data, frozen=True):
    """language/claims.toml, which says what each of these is."""

    verdicts: Wordings
    little: Texts
    qualifiers: Texts
    people: Texts
    pronouns: dict[str, Texts]
    acts: Texts
    active: Texts
    turning: str
    individuals: Texts
    inverting: Texts
    pointing: Texts
    objects: Texts
    indefinite: Texts
    fresh: Texts
    leaning: Texts
    anaphors: Texts
    lacking: Texts
    carried: Texts
    talk: str
    topics: str
    light: str
    present: Texts
    past: Texts
    past_ending: str
    idle: str
    same: dict[str, str]
    currency: str
    out_of: str
    ranging: Wordings
    one: Texts
    articles: Texts
    lasting: Texts
    uncounted: Texts
    some: tuple[float, float]
    numbers: dict[str, int]
    vague: dict[str, tuple[float, float]]
    bounds: dict[str, Texts]
    units: dict[str, Unit]


class Keyboard(Data, frozen=True):
    rows: Texts
    sound_alike: Texts


class Additions(Data, frozen=True):
    """A case's language/words.toml, which adds to the shipped files of these names."""

    dictionary: dict[str, str] = {}
    idioms: dict[str, str] = {}
    things: dict[str, str] = {}


class Language(Data, frozen=True):
    meanings: dict[str, Meaning]
    grammar: Grammar
    dictionary: dict[str, Texts]
    idioms: dict[str, str]
    things: dict[str, Texts]
    keyboard: Keyboard
    claims: ClaimWords
