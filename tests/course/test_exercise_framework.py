"""The exercise types, a lecturer's own exercises, and what holds for every lesson's."""

import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest

from isomap_ref import course
from isomap_ref.course import (
    CodeExercise,
    MultipleChoiceExercise,
    NumericExercise,
    check,
    exercises,
    grade_answer,
    register_exercise,
)
from isomap_ref.course.exercises import EXERCISES, Status


def list_numbers(exercise_type):
    return [number for number, value in EXERCISES.items() if isinstance(value, exercise_type)]


@pytest.mark.parametrize(
    ("expected", "correct", "incorrect"),
    [
        (3000, 2999.9999999, 3005),
        (1000 * 999 / 2, 499_500, 1000**2 / 2),
        (1000**3, 1e9, 1000**3 - 1),
        ([1225, 2 / 3], [1225, 0.667], [1226, 0.667]),
        (2 / 3, 0.667, 0.669),
        (2 / 3, Fraction(2, 3), "0.667"),
        (-12345.6, -12300, -12400),
        (0, 1e-15, 0.001),
        (2e-9, 2.0e-9, 3e-9),
        ([1, np.inf], (1, np.inf), [1, 1e300]),
    ],
)
def test_numeric_exercise_rounding_allows_three_figures(expected, correct, incorrect):
    assert NumericExercise(expected).grade_answer(correct).status is Status.CORRECT
    assert NumericExercise(expected).grade_answer(incorrect).status is Status.INCORRECT


def test_numeric_exercise_incorrect_element_hides_expected_value():
    message = NumericExercise([1, 77, 3], "Add.").grade_answer([1, 2, 3]).message
    assert message == "The elements at the indices [1] are incorrect. Add."


def test_code_exercise_mistake_matching_only_one_case_is_not_named():
    exercise = CodeExercise(
        lambda x: x**2, [(3,), (5,)], "Square it.", {"Doubled.": lambda x: 2 * x}
    )
    assert exercise.grade_answer(lambda x: x + x).message == "Doubled."
    assert exercise.grade_answer(lambda x: x + 3).message.splitlines() == [
        "Square it.",
        "    argument 1 = 3",
        "result is 6, but should be 9.",
    ]


@pytest.mark.parametrize(
    ("expected", "correct", "incorrect"),
    [
        (["s", "y"], np.array(["s", "y"]), ["s", "t"]),
        ({"s": 0, "t": 0.3}, {"t": 0.1 + 0.2, "s": 0}, {"s": 0}),
        ((2.0, np.ones(3)), [2, [1, 1, 1]], (2, [1, 1, 0])),
        ({"a", "b"}, {"b", "a"}, np.zeros(2)),
        ("yes", "yes", None),
        (3e-12, 3e-12, 0),
    ],
)
def test_code_exercise_any_result_type_is_compared(expected, correct, incorrect):
    exercise = CodeExercise(lambda: expected, [()])
    assert exercise.grade_answer(lambda: correct).status is Status.CORRECT
    assert exercise.grade_answer(lambda: incorrect).status is Status.INCORRECT


def test_code_exercise_mutating_answer_leaves_cases_unchanged():
    exercise = CodeExercise(max, [([1, 2],)])
    for _ in range(2):
        assert exercise.grade_answer(list.pop).status is Status.CORRECT


def test_code_exercise_canonicalize_accepts_equivalent_result():
    exercise = CodeExercise(lambda: ["a", "b"], [()], canonicalize=sorted)
    statuses = [exercise.grade_answer(lambda x=x: x).status for x in (["b", "a"], ["a", "c"], 3)]
    assert statuses == [Status.CORRECT, Status.INCORRECT, Status.INCORRECT]


@pytest.mark.parametrize(
    ("define", "parameter"),
    [
        (lambda: NumericExercise("4"), "expected"),
        (lambda: NumericExercise(4, "", {5: "Too many."}), "mistakes"),
        (lambda: CodeExercise(4, [(1,)]), "reference"),
        (lambda: CodeExercise(abs, []), "cases"),
        (lambda: CodeExercise(abs, [np.eye(2)]), "cases"),
        (lambda: CodeExercise(abs, [(1,)], "", {"Negated.": -1}), "mistakes"),
        (lambda: MultipleChoiceExercise("a", {"A": "No."}), "expected"),
        (lambda: MultipleChoiceExercise(1, {2: "No."}), "expected"),
        (lambda: register_exercise(17.1, NumericExercise(4)), "number"),
        (lambda: register_exercise("17.1", 4), "exercise"),
    ],
)
def test_exercise_invalid_definition_names_parameter(define, parameter):
    with pytest.raises((TypeError, ValueError), match=f"^{parameter} must"):
        define()


def test_register_exercise_new_number_is_checked(monkeypatch, capsys):
    monkeypatch.setattr(exercises, "_registered_exercises", {})
    assert grade_answer("99.1", "b").status is Status.UNKNOWN_EXERCISE
    register_exercise("99.1", NumericExercise(1))
    register_exercise("99.1", MultipleChoiceExercise("B", {"A": "It is cubic."}))
    for answer in (..., "a", "(b)"):
        check("99.1", answer)
    assert capsys.readouterr().out.splitlines() == [
        "Exercise 99.1: not attempted yet",
        "Exercise 99.1: not yet. It is cubic.",
        "Exercise 99.1: correct",
    ]


@pytest.mark.parametrize("number", list_numbers(MultipleChoiceExercise))
def test_multiple_choice_every_lesson_has_one_correct_option(number):
    results = [grade_answer(number, letter) for letter in EXERCISES[number].options]
    assert [result.status for result in results].count(Status.CORRECT) == 1
    assert len({result.message for result in results}) == len(results) >= 3


@pytest.mark.parametrize("number", list_numbers(CodeExercise))
def test_code_exercise_constant_function_is_incorrect(number):
    exercise = EXERCISES[number]
    with np.errstate(all="ignore"):
        first_result = exercise.reference(*exercise.build_cases()[0])
    assert grade_answer(number, lambda *_: first_result).status is Status.INCORRECT


@pytest.mark.parametrize("number", list_numbers(CodeExercise))
def test_code_exercise_each_listed_mistake_gets_own_message(number):
    assert grade_answer(number, EXERCISES[number].reference).status is Status.CORRECT
    for message, mistake in EXERCISES[number].mistakes.items():
        assert grade_answer(number, mistake).message == message


@pytest.mark.parametrize("number", EXERCISES)
def test_grade_answer_invalid_answer_is_explained(number):
    values = [None, "text", np.zeros((2, 9, 1)), [[1], [2, 3]], {}, np.nan, 1j, print]
    for answer in [*values, *(lambda *_, value=value: value for value in values), lambda: 1 / 0]:
        result = grade_answer(number, answer)
        assert result.status is Status.INCORRECT
        assert result.message
    if isinstance(EXERCISES[number], CodeExercise):
        assert "ZeroDivisionError" in grade_answer(number, lambda *_: 1 / 0).message
        assert "None" in grade_answer(number, lambda *_: None).message


def test_check_without_plotting_packages_grades_every_exercise():
    script = """
import sys
sys.modules.update(dict.fromkeys(["matplotlib", "PIL", "IPython", "scipy", "sklearn"]))
from isomap_ref.course import check, compare_with_library, datasets, ir, fit_pca, np
from isomap_ref.course.exercises import EXERCISES
for number, exercise in EXERCISES.items():
    check(number, exercise.reference if hasattr(exercise, "reference") else exercise.expected)
"""
    process = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert process.stderr == ""
    assert process.stdout.splitlines() == [f"Exercise {number}: correct" for number in EXERCISES]


def test_course_every_exported_name_resolves():
    assert [name for name in course.__all__ if not hasattr(course, name)] == []
