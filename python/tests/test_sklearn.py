import pickle
import random

import pytest

pytest.importorskip("sklearn")

from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from fsmith.sklearn import AutomatonClassifier

NUMBERS = random.Random(0).sample(range(300), 300)
CLASSES = ["third" if number % 3 == 0 else "other" for number in NUMBERS]


def in_binary(numbers):
    return [format(number, "b") for number in numbers]


def test_a_grid_search_over_a_pipeline_finds_the_states_that_are_needed():
    pipeline = make_pipeline(FunctionTransformer(in_binary), AutomatonClassifier(rounds=1))
    search = GridSearchCV(pipeline, {"automatonclassifier__max_states": [2, 3]}, cv=2).fit(NUMBERS, CLASSES)
    assert (search.best_params_, search.best_score_) == ({"automatonclassifier__max_states": 3}, 1)
    assert pickle.loads(pickle.dumps(search)).predict([999, 1000]).tolist() == ["third", "other"]


def test_a_column_of_a_frame_is_cross_validated(frames):
    frame = frames.DataFrame({"bits": in_binary(NUMBERS)})
    assert cross_val_score(AutomatonClassifier(rounds=1), frame, CLASSES, cv=2).tolist() == [1, 1]
