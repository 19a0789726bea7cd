"""A classifier of strings for scikit-learn."""

from __future__ import annotations

from typing import Any

import numpy
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d

from . import _data
from ._data import Data
from ._learning import learn

__all__ = ["AutomatonClassifier"]


class AutomatonClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Classifies strings with a small machine: a DFA for two classes, and a Moore machine for more.

    `X` holds a str or a list of symbols for each example, or is one column of them. The parameters are those of
    `fsmith.learn`. After `fit`, `machine_` gives the place of each string's class in `classes_`, and `suspects_` has the
    positions of the labels that it disputes. A string with an unknown symbol gets the first of two classes, or the
    commonest of more.

    >>> from sklearn.model_selection import cross_val_score
    >>> strings = [format(number, "b") for number in range(150)]
    >>> cross_val_score(AutomatonClassifier(), strings, [number % 3 for number in range(150)], cv=3).tolist()
    [1.0, 1.0, 1.0]
    """

    def __init__(
        self,
        *,
        method: str = "auto",
        noise: float | str = "auto",
        max_states: int | None = None,
        time: float | None = None,
        rounds: int | None = None,
        symbols: str | None = None,
        seed: int = 0,
        threads: int | None = None,
    ) -> None:
        self.method = method
        self.noise = noise
        self.max_states = max_states
        self.time = time
        self.rounds = rounds
        self.symbols = symbols
        self.seed = seed
        self.threads = threads

    def fit(self, X: Data, y: Data) -> AutomatonClassifier:
        """Learns the machine."""
        labels = column_or_1d(y, warn=True)
        check_classification_targets(labels)
        self.classes_, places, counts = numpy.unique(labels, return_inverse=True, return_counts=True)
        learned = learn(strings_of(X), places, estimate=False, progress=False, **self.get_params())
        self.machine_, self.suspects_, self._commonest = learned.machine, learned.suspects, int(counts.argmax())
        return self

    def predict(self, X: Data) -> Any:
        """The class of each string."""
        check_is_fitted(self)
        places = self.machine_.predict(strings_of(X), symbols=self.symbols)
        return self.classes_[[self._commonest if place is None else int(place) for place in places]]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = True
        return tags


def strings_of(X: Data) -> list[Any]:
    """A table of one column of text holds strings. In any other, each row is a string of symbols."""
    rows = _data.as_list(X.to_numpy() if _data.is_frame(X) and len(X.columns) > 1 else X, "X")
    is_column = getattr(X, "ndim", 1) == 2 and all(isinstance(row, list) and len(row) == 1 for row in rows)
    return [row[0] for row in rows] if is_column and rows and isinstance(rows[0][0], str) else rows
