import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import carom

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(carom.__file__).parents[3]
STEP_FILE = SOURCE / "tests/fixtures/bracket.step"

needs_step = pytest.mark.skipif(not (BUILD / "libexec/carom/carom-step").exists(), reason="built without Open CASCADE")


@pytest.fixture(autouse=True)
def _in_an_empty_folder_with_no_display(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(BUILD / "lib/python"))
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)


def finished(*command, **options):
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=300, **options)


def program(*arguments):
    return finished(BUILD / "carom", *arguments)


def program_json(*arguments):
    result = program(*arguments, "--format", "json")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def python(*arguments, **options):
    return finished(sys.executable, "-B", *arguments, **options)


def write_box(path, low, high):
    """As an OBJ file."""
    corners = [(x, y, z) for x in (low[0], high[0]) for y in (low[1], high[1]) for z in (low[2], high[2])]
    faces = ["1 2 4 3", "5 7 8 6", "1 5 6 2", "3 4 8 7", "1 3 7 5", "2 6 8 4"]
    os.makedirs(Path(path).parent, exist_ok=True)
    Path(path).write_text("".join(f"v {x} {y} {z}\n" for x, y, z in corners) + "".join(f"f {f}\n" for f in faces))
    return path


def dropped_ball():
    scene = carom.Scene()
    scene.add_parameter("height", 2)
    scene.add_body("floor", "plane", restitution=0)
    scene.add_body("ball", "sphere", radius=0.1, mass=2, position=[0, "height + 0.1", 0], restitution=0.5)
    return scene
