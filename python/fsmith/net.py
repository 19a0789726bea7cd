"""The recurrent radial basis function network of Frasconi, Gori, Maggini and Soda, and proofs about it.

>>> import fsmith
>>> machine = fsmith.Machine.from_regex("(ab)*")
>>> network = fsmith.net.inject(machine).network
>>> network.predict(["abab", "aba"]), fsmith.net.certify(network, machine).certified
([True, False], True)
"""

from __future__ import annotations

from typing import Any

from . import _data, _native
from ._data import Data, Path
from ._machine import Labeller, Machine
from ._models import native_of
from ._results import Result
from ._running import Call, Progress, Time, keywords

__all__ = ["Built", "Certification", "Clustered", "Network", "certify", "extract", "inject", "train"]


class Network(Labeller, family="network"):
    """A network that labels strings, as a machine does."""

    @property
    def neurons(self) -> int:
        """The number of state neurons."""
        return int(self._facts.size)

    def __repr__(self) -> str:
        return f"<Network: {self.kind}, {self.neurons} neurons>"


class Built(Result):
    """A network that was trained or injected."""

    network: Network
    neurons: int
    units: int


class Clustered(Result):
    """The machine of a network, with the positions of the labels that it disputes."""

    machine: Machine
    states: int
    clusters: int
    suspects: list[int]


class Certification(Result):
    """Its `verdict` is "certified", "refuted", with the `string` on which they differ, or "unknown"."""

    certified: bool
    verdict: str

    def __bool__(self) -> bool:
        return self.certified


def train(
    strings: Data,
    labels: Data = None,
    *,
    checkpoint: Path | None = None,
    threads: int | None = None,
    progress: Progress = None,
    **settings: Any,
) -> Built:
    """Trains networks from many random starts, and keeps the one whose machine is best.

    It takes what `fsmith.learn` takes, and settings such as ``neurons=``, ``epochs=``, ``wiring=`` and ``penalty=``.
    """
    sample = _data.sample(strings, labels, _data.take_reading(settings, *_data.SAMPLE_KEYS))
    own = keywords(settings)
    return Call(progress, threads).run(
        lambda control: _native.net_train(control, sample.native, own, checkpoint),
        lambda outcome: Built._of(outcome, network=Network._of(outcome, sample.values)),
    )


def extract(
    network: Network,
    strings: Data,
    labels: Data = None,
    *,
    cluster_distance: float | None = None,
    noise: float | str = "auto",
    time: Time = None,
    progress: Progress = None,
    **reading: Any,
) -> Clustered:
    """Clusters the states that a sample drives `network` through. For a network of another make, see `fsmith.extract`."""
    native = native_of(network, "network")
    sample = _data.sample(
        strings, labels, {"kind": Network(native).kind, **_data.only_reading(reading, *_data.SAMPLE_KEYS)}, native
    )
    return Call(progress, time=time).run(
        lambda control: _native.net_extract(control, native, sample.native, cluster_distance, str(noise)),
        lambda outcome: Clustered._of(outcome, sample.origin, machine=Machine._of(outcome, sample.values)),
    )


def inject(machine: Machine, **settings: Any) -> Built:
    """Builds a network that behaves as `machine`. The settings are ``wiring=`` and ``rho=``."""
    native, own = native_of(machine, "machine"), keywords(settings)
    return Call().run(
        lambda control: _native.net_inject(control, native, own),
        lambda outcome: Built._of(outcome, network=Network._of(outcome, getattr(machine, "_values", None))),
    )


def certify(network: Network, machine: Machine, *, time: Time = 60, progress: Progress = None) -> Certification:
    """Proves that the two agree on every string, or finds one on which they differ."""
    natives = native_of(network, "network"), native_of(machine, "machine")
    return Call(progress, time=time).run(lambda control: _native.net_certify(control, *natives), Certification._of)
