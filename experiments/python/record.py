"""Trains a small GRU on Tomita's fourth language, "no 000", and writes its states as examples/gru-states.npz."""

import tempfile
from pathlib import Path

import numpy
import torch
from networks import Case, Drawer, packed, tomita

torch.set_num_threads(1)
with tempfile.TemporaryDirectory() as folder:
    network = Case("example", "4", tomita(4), "GRU", 6, 1, Path(folder)).network
inputs, _ = packed(Drawer(tomita(4), "example").strings(200, 24, 24))
with torch.no_grad():
    states = network.rnn(inputs)[0]
    outputs = network.head(states)[..., 0] > 0
numpy.savez_compressed(
    Path(__file__).parents[2] / "examples/gru-states.npz",
    inputs=inputs.argmax(dim=2).to(torch.int8).numpy(),
    states=states.half().numpy(),
    outputs=outputs.numpy(),
)
