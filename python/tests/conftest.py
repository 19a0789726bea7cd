from pathlib import Path

import pytest

import fsmith


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parents[2]


@pytest.fixture(scope="session")
def strings():
    return [format(number, "b") for number in range(200)]


@pytest.fixture(scope="session")
def labels():
    """Whether each string is a multiple of 3, but for the one at position 77."""
    return [number % 3 == 0 or number == 77 for number in range(200)]


@pytest.fixture(scope="session")
def thirds(strings, labels):
    return fsmith.learn(strings, labels, rounds=2).machine


@pytest.fixture(params=["pandas", "polars"])
def frames(request):
    return pytest.importorskip(request.param)
