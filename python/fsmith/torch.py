"""Machines from PyTorch's recurrent networks."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import torch
from torch import nn

from . import _data, _extraction
from ._data import Data
from ._extraction import Extracted

__all__ = ["extract"]

# An LSTM's cells drift without bound, and would swamp the distances between its states. A power of two loses no digit.
CELL_SCALE = 2**-10


def extract(
    rnn: Any,
    head: Callable[[Any], Any],
    alphabet: Data,
    embedding: Any = None,
    *,
    initial: Any = None,
    threshold: float | None = None,
    min_length: int = 1,
    **settings: Any,
) -> Extracted:
    """Finds the small machine that a trained `nn.RNN`, `nn.GRU` or `nn.LSTM` behaves as, or one of their cells.

    `head` takes the last layer's output, and gives a score for each class, or one score for yes, or the labels
    themselves. One score means yes above `threshold`, which is 0.5 if `head` ends in `nn.Sigmoid` and otherwise 0.

    The symbols of `alphabet` are numbered in order, unless it is a dict from symbol to number. `embedding` is a module or
    a table that gives the input for each number. Without it, inputs are one-hot. `initial` is the state before any
    symbol, as `rnn` takes it for one string, and is zero by default.

    PyTorch's networks do not run on the empty string, so its label is ignored unless `min_length` is 0. The other
    settings are those of `fsmith.extract`. The modules are left as they were found.

    >>> import fsmith, torch
    >>> rnn, head = torch.nn.RNN(2, 1, bias=False), torch.nn.Identity()
    >>> rnn.weight_ih_l0.data, rnn.weight_hh_l0.data = torch.tensor([[-9.0, 9.0]]), torch.zeros(1, 1)
    >>> fsmith.torch.extract(rnn, head, "ab").machine.predict(["aab", "aba"])
    [True, False]
    """
    if not isinstance(rnn, nn.RNNBase | nn.RNNCellBase):
        raise TypeError(
            f"rnn is of type {type(rnn).__name__}; give its nn.RNN, nn.GRU or nn.LSTM, or use fsmith.extract"
        )
    if getattr(rnn, "bidirectional", False):
        raise ValueError("a bidirectional network has no state after a prefix; give one that reads left to right")
    symbols = list(alphabet if isinstance(alphabet, Mapping) else _data.alphabet(alphabet, "alphabet").values())
    numbers = [alphabet[symbol] for symbol in symbols] if isinstance(alphabet, Mapping) else list(range(len(symbols)))
    if threshold is None:
        threshold = 0.5 if isinstance(head, nn.Module) and isinstance([*head.modules()][-1], nn.Sigmoid) else 0.0
    with evaluating(rnn, head, embedding), torch.no_grad():
        network = Network(rnn, head, threshold)
        inputs = dict(zip(map(str, symbols), network.inputs(numbers, embedding), strict=True))
        return _extraction.extract(
            network.start(initial),
            lambda states, symbol: network.step(states, inputs[str(symbol)]),
            network.output,
            symbols,
            min_length=min_length,
            **settings,
        )


@contextmanager
def evaluating(*parts: Any) -> Iterator[None]:
    """Turns dropout off for a while."""
    modes = {module: module.training for part in parts if isinstance(part, nn.Module) for module in part.modules()}
    try:
        for module in modes:
            module.training = False
        yield
    finally:
        for module, mode in modes.items():
            module.training = mode


class Network:
    """A network whose state is one row of numbers: each layer's output, and then for an LSTM each layer's cell."""

    def __init__(self, rnn: Any, head: Callable[[Any], Any], threshold: float) -> None:
        self.rnn, self.head, self.threshold, self.weight = rnn, head, threshold, next(rnn.parameters())
        self.layers = getattr(rnn, "num_layers", 1)
        self.sizes = [getattr(rnn, "proj_size", 0) or rnn.hidden_size]
        self.sizes += [rnn.hidden_size] if isinstance(rnn, nn.LSTM | nn.LSTMCell) else []
        self.scale = torch.ones(self.layers * sum(self.sizes), dtype=torch.float64)
        self.scale[self.layers * self.sizes[0] :] = CELL_SCALE

    def inputs(self, numbers: list[int], embedding: Any) -> Any:
        size = self.rnn.input_size
        if embedding is None and not all(0 <= number < size for number in numbers):
            raise ValueError(f"the network's input has size {size}, too small for one-hot symbols; pass embedding=")
        places = torch.tensor(numbers, dtype=torch.long, device=self.weight.device)
        table = torch.eye(size) if embedding is None else embedding
        rows = table(places) if callable(table) else torch.as_tensor(table).to(self.weight)[places]
        if rows.shape != (len(numbers), size):
            raise ValueError(f"embedding gave the shape {tuple(rows.shape)}, and the network's input has size {size}")
        return rows.to(self.weight)

    def start(self, initial: Any) -> Any:
        width = len(self.scale)
        if initial is None:
            return torch.zeros(width, dtype=torch.float64).numpy()
        row = torch.cat(
            [torch.as_tensor(part).flatten() for part in (initial if isinstance(initial, tuple) else [initial])]
        )
        if len(row) != width:
            raise ValueError(
                f"initial has {len(row)} numbers, and the network's state {width}; give that of one string"
            )
        return (row.detach().cpu() * self.scale).numpy()

    def _parts(self, states: Any) -> list[Any]:
        """The outputs and any cells, each of the shape (layers, strings, size)."""
        rows = (torch.from_numpy(states) / self.scale).to(self.weight)
        parts = rows.split([self.layers * size for size in self.sizes], dim=1)
        return [part.reshape(len(states), self.layers, -1).transpose(0, 1).contiguous() for part in parts]

    def step(self, states: Any, vector: Any) -> Any:
        is_cell, batch = isinstance(self.rnn, nn.RNNCellBase), vector.repeat(len(states), 1)
        parts = [part[0] if is_cell else part for part in self._parts(states)]
        hidden = tuple(parts) if len(parts) > 1 else parts[0]
        hidden = self.rnn(batch, hidden) if is_cell else self.rnn(batch.unsqueeze(int(self.rnn.batch_first)), hidden)[1]
        rows = [
            part if is_cell else part.transpose(0, 1).flatten(1) for part in (hidden if len(parts) > 1 else [hidden])
        ]
        return (torch.cat(rows, dim=1).cpu() * self.scale).numpy()

    def output(self, states: Any) -> Any:
        scores = torch.as_tensor(self.head(self._parts(states)[0][-1])).reshape(len(states), -1)
        if scores.shape[1] > 1:
            return scores.argmax(dim=1).cpu().numpy()
        return (scores > self.threshold if scores.is_floating_point() else scores).cpu().numpy()
