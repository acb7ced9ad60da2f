"""The three types of exercise, and how each grades an answer."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np

from isomap_ref.common.arrays import Mask, Matrix
from isomap_ref.course.comparison import (
    CheckError,
    CheckResult,
    Matcher,
    Status,
    check_shape,
    compute_scale,
    describe_difference,
    format_value,
    is_numeric,
    to_real_array,
)

type Arguments = tuple[Any, ...]

RELATIVE_TOLERANCE = 1e-6


def _build_matcher(expected_values: Sequence[Any], rtol: float = RELATIVE_TOLERANCE) -> Matcher:
    """Match to within ``rtol``. The absolute tolerance shrinks if every expected value is small."""
    scales = [compute_scale(value) for value in expected_values if is_numeric(value)]
    atol = 0.1 * rtol * min(1.0, max(scales, default=1.0))
    return lambda actual, expected: np.isclose(actual, expected, rtol, atol)


def _match_three_figures(actual: Matrix, expected: Matrix) -> Mask:
    """Match to three significant figures. An integer, or a value with no more, must be exact."""
    with np.errstate(all="ignore"):
        unit = 10 ** (np.floor(np.log10(np.abs(expected))) - 2)
        needs_rounding = np.abs(np.round(expected / unit) - expected / unit) > 1e-6
        is_near = np.abs(actual - expected) <= 0.500001 * unit
        is_miscounted = (expected % 1 == 0) & ~np.isclose(actual, expected, 1e-12, 1e-3)
    is_match = (is_near & needs_rounding) | _build_matcher([expected])(actual, expected)
    return is_match & ~is_miscounted


@dataclass(frozen=True)
class NumericExercise:
    """An exercise whose answer is a number or an array, correct to three significant figures.

    Parameters
    ----------
    expected : float or array_like
        The correct answer. An integer must be matched exactly. No message reveals it.
    hint : str
        Shown for an incorrect answer that is none of ``mistakes``.
    mistakes : dict of str to float or array_like, optional
        Maps a message to the incorrect answer for which it is shown.
    """

    expected: Any
    hint: str = ""
    mistakes: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not is_numeric(self.expected):
            raise TypeError(f"expected must be a number or an array; got {self.expected!r}.")
        if not all(isinstance(key, str) and is_numeric(x) for key, x in self.mistakes.items()):
            raise TypeError(f"mistakes must map messages to numbers; got {self.mistakes!r}.")

    def grade_answer(self, answer: Any) -> CheckResult:
        """Return the status of ``answer``, and a message if it is incorrect."""
        if describe_difference(answer, self.expected, _match_three_figures) is None:
            return CheckResult(Status.CORRECT)
        for message, mistake in self.mistakes.items():
            if describe_difference(answer, mistake, _match_three_figures) is None:
                return CheckResult(Status.INCORRECT, message)
        return CheckResult(Status.INCORRECT, f"{self._locate_errors(answer)} {self.hint}".strip())

    def _locate_errors(self, answer: Any) -> str:
        expected = np.asarray(self.expected, dtype=float)
        try:
            actual = check_shape(to_real_array(answer, "The answer"), expected.shape, "The answer")
        except CheckError as error:
            return str(error)
        if np.isnan(actual).any():
            return "The answer contains NaN."
        matches = _match_three_figures(actual, expected)
        if actual.ndim == 1 and matches.any():
            return f"The elements at the indices {np.flatnonzero(~matches).tolist()} are incorrect."
        return ""


@dataclass(frozen=True)
class CodeExercise:
    """An exercise whose answer is a function, which is compared with a reference on test cases.

    Parameters
    ----------
    reference : callable
        A correct solution. It may return numbers, arrays, strings, or lists, tuples and dicts.
    cases : list of tuple, or callable that returns one
        The positional arguments of each call. Every call gets its own copy.
    hint : str
        Shown for an incorrect answer that is none of ``mistakes``.
    mistakes : dict of str to callable, optional
        Maps a message to an incorrect solution. The message is shown only if the answer gives
        the same results as that solution on every case.
    canonicalize : callable, optional
        Where several results are correct, such as reflections: maps them all to one value.
    rtol : float, default 1e-6
        The relative error allowed in each element.
    """

    reference: Callable[..., Any]
    cases: Sequence[Arguments] | Callable[[], Sequence[Arguments]]
    hint: str = ""
    mistakes: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    canonicalize: Callable[[Any], Any] | None = None
    rtol: float = RELATIVE_TOLERANCE

    def __post_init__(self) -> None:
        if not callable(self.reference):
            raise TypeError(f"reference must be a function; got {self.reference!r}.")
        if not all(isinstance(key, str) and callable(f) for key, f in self.mistakes.items()):
            raise TypeError(f"mistakes must map messages to functions; got {self.mistakes!r}.")
        if not callable(self.cases):
            self.build_cases()

    def build_cases(self) -> list[Arguments]:
        """Return the arguments of each test case."""
        cases = list(self.cases() if callable(self.cases) else self.cases)
        if not cases or not all(isinstance(case, tuple) for case in cases):
            raise TypeError(
                f"cases must be a non-empty list of tuples of arguments; got {cases!r}. "
                "Write a single argument as (x,)."
            )
        return cases

    def grade_answer(self, answer: Any) -> CheckResult:
        """Return the status of the function ``answer``, and a message if it is incorrect."""
        if not callable(answer):
            message = f"Pass the function without calling it; got a {type(answer).__name__}."
            return CheckResult(Status.INCORRECT, message)
        cases = self.build_cases()
        with np.errstate(all="ignore"):
            expected = [self.reference(*deepcopy(case)) for case in cases]
        match = _build_matcher(expected, self.rtol)
        get_actual = cache(lambda index: _call_function(answer, cases[index]))

        def is_equivalent(mistake: Callable[..., Any]) -> bool:
            with warnings.catch_warnings(action="ignore"):  # the mistake's, not the student's
                return not any(
                    self._compare_results(get_actual(index), _call_function(mistake, case), match)
                    for index, case in enumerate(cases)
                )

        for index, case in enumerate(cases):
            if get_actual(index) is ...:
                return CheckResult(Status.NOT_ATTEMPTED)
            if difference := self._compare_results(get_actual(index), expected[index], match):
                for message, mistake in self.mistakes.items():
                    if is_equivalent(mistake):
                        return CheckResult(Status.INCORRECT, message)
                arguments = [format_value(f"argument {i}", x) for i, x in enumerate(case, start=1)]
                lines = [self.hint, *arguments, difference]
                return CheckResult(Status.INCORRECT, "\n".join(lines))
        return CheckResult(Status.CORRECT)

    def _compare_results(self, actual: Any, expected: Any, match: Matcher) -> str | None:
        if isinstance(actual, Exception):
            return f"Your function raised {type(actual).__name__}: {actual}"
        difference = describe_difference(actual, expected, match)
        if difference is None or self.canonicalize is None:
            return difference
        try:
            if is_numeric(expected):
                actual = check_shape(to_real_array(actual), np.shape(expected))
            canonical_forms = self.canonicalize(actual), self.canonicalize(expected)
        except Exception:  # the result has the wrong form, which `difference` describes
            return difference
        if describe_difference(*canonical_forms, match) is None:
            return None
        return "The result is not equivalent to the expected one."


def _call_function(function: Callable[..., Any], arguments: Arguments) -> Any:
    """Return the function's result on a copy of ``arguments``, or the exception that it raises."""
    try:
        with np.errstate(all="ignore"):
            return function(*deepcopy(arguments))
    except Exception as error:
        return error


@dataclass(frozen=True)
class MultipleChoiceExercise:
    """An exercise whose answer is the letter of one option.

    Parameters
    ----------
    expected : str
        The letter of the correct option. Case and enclosing parentheses are ignored.
    feedback : dict of str to str
        Maps the letter of each incorrect option to the reason why it is incorrect.
    """

    expected: str
    feedback: Mapping[str, str]

    def __post_init__(self) -> None:
        if not self.feedback or len(set(self.options)) != len(self.options) or "" in self.options:
            raise ValueError(
                "expected must be a letter, and feedback must have each other letter as a key; "
                f"got expected={self.expected!r} and the keys {list(self.feedback)}."
            )

    @property
    def options(self) -> list[str]:
        """The letters of all options, in alphabetical order."""
        return sorted(map(_normalize_letter, [self.expected, *self.feedback]))

    def grade_answer(self, answer: Any) -> CheckResult:
        """Return the status of the letter ``answer``, and a message if it is incorrect."""
        letter = _normalize_letter(answer)
        if letter == _normalize_letter(self.expected):
            return CheckResult(Status.CORRECT)
        feedback = {_normalize_letter(key): message for key, message in self.feedback.items()}
        usage = f"The answer must be one letter, in quotes: {self.options}."
        return CheckResult(Status.INCORRECT, feedback.get(letter, usage))


def _normalize_letter(value: Any) -> str:
    return value.strip(" ().").lower() if isinstance(value, str) else ""


type Exercise = NumericExercise | CodeExercise | MultipleChoiceExercise
