"""The docstrings, the manual's page, the notebook and the stubs."""

import ast
import doctest
import importlib
import io
import json
import pkgutil
import shutil
import subprocess
import sys
from contextlib import redirect_stdout

import pytest

import fsmith

# The one test that needs PyTorch runs the examples of fsmith.torch.
MODULES = ["fsmith", *(f"fsmith.{it.name}" for it in pkgutil.iter_modules(fsmith.__path__) if it.name != "torch")]


@pytest.mark.parametrize("name", MODULES)
def test_the_examples_of_the_docstrings_hold(name):
    module = pytest.importorskip(name) if name == "fsmith.sklearn" else importlib.import_module(name)
    assert doctest.testmod(module).failed == 0


def test_the_examples_of_the_manual_hold(root):
    pytest.importorskip("pandas")
    shutil.copytree(root / "examples", "examples")
    page = (root / "docs/python.md").read_text("utf-8").replace("```", "")
    examples = doctest.DocTestParser().get_doctest(page, {}, "python.md", None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE).run(examples)
    assert failed == 0 < attempted


def test_the_notebook_runs_and_shows_what_it_has_stored(root):
    pytest.importorskip("pandas")
    cells, scope = json.loads((root / "examples/tour.ipynb").read_text("utf-8"))["cells"], {}
    for cell in (cell for cell in cells if cell["cell_type"] == "code"):
        *body, last = ast.parse("".join(cell["source"])).body
        with redirect_stdout(io.StringIO()):
            exec(compile(ast.Module(body, []), "cell", "exec"), scope)  # noqa: S102
            shown = eval(compile(ast.Expression(last.value), "cell", "eval"), scope)
        stored = cell["outputs"][-1]["data"]
        if "image/svg+xml" in stored:
            assert "<svg" in shown._repr_svg_()
        elif "text/html" not in stored:
            assert repr(shown).split()[:4] == "".join(stored["text/plain"]).split()[:4]


def test_the_stubs_match_the_native_module():
    pytest.importorskip("mypy")
    checked = subprocess.run(
        [sys.executable, "-m", "mypy.stubtest", "fsmith._native"], capture_output=True, text=True, check=False
    )
    assert checked.returncode == 0, checked.stdout + checked.stderr


def test_importing_loads_no_other_package():
    code = "import sys; known = {*sys.modules}; import fsmith; print(*{*sys.modules} - known)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert {name.split(".")[0] for name in loaded} - sys.stdlib_module_names == {"fsmith"}
