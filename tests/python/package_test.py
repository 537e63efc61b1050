"""The examples, the manual, the types and the wheel."""

import ast
import doctest
import inspect
import os
import re
import shutil
import sys
import zipfile
from pathlib import Path

import carom
from conftest import BUILD, SOURCE, STEP_FILE, needs_step, program, python, write_box

EXAMPLES = SOURCE / "python/examples"


def test_the_sweep_finds_the_best_angles():
    result = python(EXAMPLES / "sweep.py")
    vacuum, air = result.stdout.splitlines() or [result.stderr]
    assert vacuum == f"vacuum: {25**2 / 9.81:.2f} m at 45 degrees"
    assert re.fullmatch(r"air: 3\d\.\d\d m at 4[0-2] degrees", air)
    assert Path("sweep.png").read_bytes().startswith(b"\x89PNG")


def test_the_fit_finds_the_friction_that_made_the_readings():
    result = python(EXAMPLES / "fit_friction.py")
    assert result.returncode == 0, result.stderr
    friction, error = map(float, re.findall(r"[\d.]+", result.stdout)[:2])
    assert abs(friction - 0.31) < 3 * error < 0.002


def test_the_cad_check_fails_on_a_clash():
    assert python(EXAMPLES / "check_cad.py", "shaft_in_bearing").returncode == 0
    result = python(
        EXAMPLES / "check_cad.py", write_box("a.obj", (0, 0, 0), (9, 9, 9)), write_box("b.obj", (8, 1, 1), (14, 8, 8))
    )
    assert result.returncode == 1
    assert "a and b overlap by 1.00" in result.stdout, result.stderr
    assert Path("report.html").exists()


@needs_step
def test_the_manual_runs_as_it_is_printed():
    shutil.copy(STEP_FILE, "bracket.step")
    blocks = re.findall(r"```python\n(.*?)```", (SOURCE / "docs/python.md").read_text("utf-8"), re.S)
    assert len(blocks) >= 5
    result = python("-c", "\n".join(blocks), env=os.environ | {"MPLBACKEND": "svg"})
    assert result.returncode == 0, result.stderr
    assert doctest.testmod(carom).failed == 0


def test_all_that_is_public_has_a_docstring():
    for name in carom.__all__:
        item = getattr(carom, name)
        assert item.__doc__, name
        for member, value in inspect.getmembers(item, lambda m: inspect.isfunction(m) or isinstance(m, property)):
            assert member.startswith("_") or value.__doc__, f"{name}.{member}"


def test_the_stub_names_all_that_the_compiled_module_has():
    def public(names):
        return {name for name in names if not name.startswith("_")}

    def defined(node):
        return {item.name: item for item in node.body if isinstance(item, (ast.ClassDef, ast.FunctionDef))}

    stub = defined(ast.parse(Path(carom.__file__).with_name("_core.pyi").read_text()))
    assert {*stub, "version"} == public(vars(carom._core))
    for name, node in stub.items():
        if isinstance(node, ast.ClassDef):
            assert public(defined(node)) == public(vars(getattr(carom._core, name))), name


def test_the_version_is_the_programs():
    assert program("--version").stdout == f"carom {carom.__version__}\n"


@needs_step
def test_the_wheel_holds_all_that_it_needs(monkeypatch):
    monkeypatch.syspath_prepend(SOURCE / "python/backend")
    import carom_build

    wheel = carom_build.pack_wheel(BUILD, Path())
    assert wheel.startswith(f"carom-{carom.__version__}-cp{sys.version_info[0]}{sys.version_info[1]}-")
    with zipfile.ZipFile(wheel) as archive:
        assert {"carom/py.typed", "carom/_core.pyi"} <= set(archive.namelist())
        for entry in archive.infolist():
            os.chmod(archive.extract(entry, "site"), entry.external_attr >> 16)
    script = "import carom, sys; print('/site/' in carom.__file__, len(carom.Parts(sys.argv[1])))"
    result = python("-c", script, STEP_FILE, env=os.environ | {"PYTHONPATH": os.path.abspath("site")})
    assert result.stdout == "True 3\n", result.stderr
