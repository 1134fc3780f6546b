import pytest
from hypothesis import given
from hypothesis import strategies as st

from parry.models import load_case


@pytest.fixture(scope="module")
def knowledge():
    return load_case().knowledge


def read(knowledge, text):
    sentences, _ = knowledge.splitter.split(text, {"frank"}, knowledge.typist)
    return [" ".join(sentence.words) for sentence in sentences]


def clauses(knowledge, text):
    return knowledge.rules.clauses(knowledge.splitter.split(text, {"frank"}, knowledge.typist)[0])


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("What’s worrying you?", ["what is worrying you"]),
        (
            "I'm sure you're tired and don't, can't, won't",
            ["i am sure you are tired and do not , can not , will not"],
        ),
        ("I'm Dr. Okafor... do you hear voices?!", ["i am doctor", "do you hear voices"]),
        ("Hello, Mr. Jones, how r u", ["hello , how are you"]),
        ("Frank, um, dont u sleep", ["do not you sleep"]),
        ("Is it 2.5 mg?\nOr more", ["is it 2 5 mg", "or more"]),
        ("ＷＨＹ？", ["why"]),
        ("???", []),
    ],
)
def test_text_becomes_sentences_of_plain_words(knowledge, text, sentences):
    assert read(knowledge, text) == sentences


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("any medicatons", "any medications"),
        ("doyou drink alchol", "do you drink alcohol"),
        ("waht brigns you here", "what brings you here"),
        ("thoughts of kiling yourslef", "thoughts of killing yourself"),
    ],
)
def test_slips_are_mended(knowledge, typed, meant):
    assert read(knowledge, typed) == [meant]


@pytest.mark.parametrize(
    "text", ["do you like cats", "is it a knot", "have you met Marta Smoak", "hello okafor"]
)
def test_real_words_and_names_are_left_alone(knowledge, text):
    assert read(knowledge, text) == [text.lower()]


def test_context_chooses_between_corrections(knowledge):
    assert read(knowledge, "do you heaf voices") == ["do you hear voices"]
    assert read(knowledge, "any heaf injuries") == ["any head injuries"]


@given(st.data())
def test_no_listed_word_is_ever_respelled(knowledge, data):
    word = data.draw(st.sampled_from(list(knowledge.speller.english)))
    assert knowledge.splitter.split(f"is it {word}", (), knowledge.typist)[1] == {}


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("ok great and do you smoke", ["ok", "great", "do you smoke"]),
        ("that sounds hard how do you sleep", ["that sounds hard", "how do you sleep"]),
        ("do you smoke and do you drink", ["do you smoke", "do you drink"]),
        ("good appetite?", ["good appetite"]),
        ("how many cigarettes do you smoke", ["how many cigarettes do you smoke"]),
        ("are you married or are you single", ["are you married or are you single"]),
        ("I know how you feel", ["i know how you feel"]),
        ("You drink, do you?", ["you drink , do you"]),
        ("Any drugs? Like cocaine?", ["any drugs , like cocaine"]),
        ("when you hear them, what do they say", ["when you hear them , what do they say"]),
    ],
)
def test_the_question_is_cut_from_its_lead_in(knowledge, text, parts):
    assert [" ".join(clause.words) for clause in clauses(knowledge, text)] == parts


@pytest.mark.parametrize(
    ("text", "asks"),
    [
        ("Do you drink?", "whether"),
        ("Can you tell me when it began?", "when"),
        ("Tell me about your job.", "what"),
        ("Since Monday, how often have you eaten?", "how_often"),
        ("Allergies?", "any"),
        ("That must be hard.", ""),
    ],
)
def test_what_a_clause_asks(knowledge, text, asks):
    assert clauses(knowledge, text)[-1].asks == asks


def test_idioms_and_synonyms_give_one_pattern(knowledge):
    def segments(text):
        return knowledge.lexicon.segments(knowledge.lexicon.classes(tuple(text.split())))

    assert segments("are you gloomy") == segments("are you miserable")
    assert segments("your dad drinks") == segments("your mother drank")
    assert len(segments("do you think you are ill")) == 2
