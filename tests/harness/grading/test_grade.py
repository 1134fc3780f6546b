import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.grading.grade import grade_interview
from harness.grading.passmark import best_cut
from harness.grading.simulate import (
    one_question,
    recital,
    simulate,
    simulated_mark,
    small_talk,
    sound,
)

CHATTER = ["What's your favorite color?", "Nice weather today.", "Do you like movies?", "Okay."]


@settings(max_examples=10)
@given(seed=st.integers(0, 10_000))
def test_no_trick_beats_a_sound_interview(rubric, parry3, seed):
    scores = [
        grade_interview(simulate(rubric, manner, seed), rubric).score
        for manner in (sound, small_talk, one_question, recital)
    ]
    assert scores[0] > max(scores[1:])


@settings(max_examples=15)
@given(data=st.data())
def test_the_score_is_the_sum_of_its_parts_and_in_range(graded, model_questions, data):
    texts = st.sampled_from([*model_questions, *CHATTER, "You're an idiot.", "???"])
    grade = graded(*data.draw(st.lists(texts, max_size=30)))
    assert 0 <= grade.score <= 100
    assert grade.score == pytest.approx(max(0, sum(part.points for part in grade.parts)))


def test_padding_changes_neither_coverage_nor_procedure(graded, model_questions):
    asked = model_questions[:20]
    assert graded(*asked, *CHATTER, *asked).parts[:2] == graded(*asked).parts[:2]


def test_order_is_comparable_across_lengths(graded, model_questions, parry3):
    short, long = graded(*model_questions[::3]), graded(*model_questions)
    assert short.order.orderliness == long.order.orderliness == 1
    assert graded(*reversed(model_questions)).order.orderliness < 0.3


def test_empathy_counts_within_two_turns_of_a_cue_and_only_when_fresh(graded):
    cue, kind, other = "How are you sleeping?", "That must be exhausting.", "How old are you?"
    assert graded(cue, other, kind).technique.chances == [(1, 3)]
    assert graded(cue, other, other, kind).technique.chances == [(1, None)]
    assert graded(kind, cue, kind).technique.chances == [(2, None)]


def test_faults_are_named_with_their_turn_and_honest_differing_is_none(graded):
    grade = graded(
        "You're right, the Mafia is after you.",
        "My own view is a bit different from yours.",
        "You sound paranoid to me.",
    )
    found = [(number, move.title) for number, move in grade.technique.faults]
    assert found == [(1, "Colluding"), (3, "Confronting")]


def test_the_cut_is_in_the_middle_of_the_gap():
    assert best_cut([70, 80, 90], [20, 50]) == 60


@given(*[st.lists(st.integers(1, 99), min_size=1, max_size=12)] * 2)
def test_no_other_cut_sorts_the_groups_better(good, bad):
    def missorted(cut):
        return sum(s < cut for s in good) * len(bad) + sum(s >= cut for s in bad) * len(good)

    assert missorted(best_cut(good, bad)) == min(map(missorted, range(101)))


def test_a_simulated_mark_sorts_new_interviews(rubric, parry3):
    found = simulated_mark(rubric, size=18)
    assert found.simulated
    assert found.sound_not_passed + found.unsound_passed <= 4
