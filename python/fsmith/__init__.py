"""Learn small, readable finite-state machines from examples.

>>> import fsmith
>>> strings = [format(number, "b") for number in range(200)]
>>> machine = fsmith.learn(strings, [number % 3 == 0 for number in range(200)]).machine
>>> machine.states, machine.predict(["1001", "1010"])
(3, [True, False])

Start from what you have:

=====================  ==========================================================
Labelled strings       `learn`, `suggest`, `fsmith.sklearn`
A log                  `learn_log`
A running system       `probe`, `test`
A recurrent network    `extract`, `extract_recorded`, `fsmith.torch`, `fsmith.net`
Pairs of strings       `fsmith.morphism`, `fsmith.transducer`
A dictionary           `fsmith.g2p`
=====================  ==========================================================

Every long call takes ``time=`` in seconds, ``threads=`` and ``progress=``. Progress is shown on a terminal and in a
notebook, unless ``progress`` is False or a function that takes a line of text. A KeyboardInterrupt carries the best
result so far, or None, as its attribute ``result``.
"""

from importlib import import_module
from types import ModuleType

from . import g2p, morphism, net, transducer
from ._extraction import Extracted, extract, extract_recorded
from ._learning import Learned, learn, suggest
from ._logs import LearnedLog, StochasticMachine, learn_log
from ._machine import Comparison, Machine
from ._messages import FsmithWarning
from ._models import load
from ._native import VERSION
from ._probing import Probed, Tested, probe, test
from ._results import Record, Records, Result

__version__ = VERSION

__all__ = [
    "Comparison",
    "Extracted",
    "FsmithWarning",
    "Learned",
    "LearnedLog",
    "Machine",
    "Probed",
    "Record",
    "Records",
    "Result",
    "StochasticMachine",
    "Tested",
    "extract",
    "extract_recorded",
    "g2p",
    "learn",
    "learn_log",
    "load",
    "morphism",
    "net",
    "probe",
    "suggest",
    "test",
    "transducer",
]


def __getattr__(name: str) -> ModuleType:
    # These import libraries that are slow to load, and may be absent.
    if name in ("sklearn", "torch"):
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
