import copy
import math
import os
import pickle
from pathlib import Path

import numpy as np
import pytest

import carom
from conftest import dropped_ball, program, program_json, write_box


def test_a_built_scene_follows_the_closed_form():
    impact = dropped_ball().with_parameters(height=5).run(1.1).events[0]
    assert (impact["kind"], {impact["a"], impact["b"]}) == ("impact", {"floor", "ball"})
    assert impact["time"] == pytest.approx(math.sqrt(10 / 9.81), rel=1e-9)
    assert impact["impulse"] == pytest.approx(2 * 1.5 * math.sqrt(10 * 9.81), rel=1e-9)


def test_a_saved_scene_keeps_its_formulas_and_runs_alike_in_the_program():
    scene = dropped_ball()
    scene.add_body(
        "bob", "compound", position=[3, 3, 0], piece=[{"shape": "sphere", "radius": 0.1}], label={"text": "a"}
    )
    scene.add_joint(None, "rope", bodies=["bob"], anchors=np.array([[3, 3, 0], [2, 3, 0]]))
    scene.add_force("ball", force=["sin(t)", 0, 0])
    scene.set("world.gravity", (0, -1.62, 0))
    scene.set("script.source", 'x = "a\\tb"\ny = 2\n')
    scene.save("built.toml")
    assert Path("built.toml").read_text() == scene.text
    last = program_json("simulate", "built.toml", "--duration", 2, "--set", "parameter.height.value=1")["frames"][-1]
    assert scene.with_parameters(height=1).run(2).positions[-1].tolist() == [b["position"] for b in last["bodies"]]


def test_saving_changes_no_more_than_was_set():
    text = "# Mine\r\n\r\n[[body]] # light\r\nname = 'ball'\r\nshape = 'sphere'\r\nradius = 0.10\r\nmass = 1\r\n"
    Path("mine.toml").write_bytes(text.encode())
    scene = carom.Scene(Path("mine.toml"))
    scene.set("body.ball.mass", 3)
    scene.save("mine.toml")
    assert Path("mine.toml").read_bytes().decode() == text.replace("mass = 1", "mass = 3")


@pytest.mark.parametrize("preset", ["incline", "newtons_cradle", "pinball", "pyramid"])
def test_a_preset_that_is_changed_and_saved_runs_as_before(preset):
    scene = carom.Scene(preset, settings={"world.gravity": [0.5, -3, 0], "body.*.friction": 0.25})
    scene.add_body("extra", "sphere", radius=0.1, position=[0, 9, 0])
    scene.save("copy.toml")
    assert np.array_equal(carom.Scene("copy.toml").run(0.2).positions, scene.run(0.2).positions, equal_nan=True)


def test_files_are_still_found_from_another_working_folder():
    write_box("a/cube.obj", (0, 0, 0), (1, 1, 1))
    Path("a/s.toml").write_text("version = 2\nbody = [{name = 'cube', shape = 'mesh', file = 'cube.obj'}]")
    scene = carom.Scene("a/s.toml")
    os.makedirs("b/c")
    os.chdir("b/c")
    assert pickle.loads(pickle.dumps(scene)).start().masses == pytest.approx([1000])
    scene.set("body.cube.density", 500)
    scene.save("moved.toml")
    assert "../../a/cube.obj" in Path("moved.toml").read_text()
    assert carom.Scene("moved.toml").start().masses == pytest.approx([500])


@pytest.mark.parametrize("name", ['a "b" \\ c', "Kugel ä \U0001f3b1", "a=b", "a.b", "1"])
def test_text_stays_text(name):
    scene = carom.Scene()
    scene.add_body(name, "sphere", radius=1)
    assert carom.Scene(text=scene.text).start().names == [name]


def test_numbers_keep_their_bits():
    points = np.random.default_rng(7).normal(size=(150, 3)) * 10.0 ** np.arange(-7, 8, 7)
    scene = carom.Scene()
    for point in points:
        scene.add_body(None, "sphere", radius=np.float32(0.5), position=point, sensor=np.True_, mass=None)
    assert np.array_equal(scene.start().positions, points)
    assert np.array_equal(carom.Scene(text=scene.text).start().positions, points)


def test_a_refused_change_changes_nothing():
    scene = dropped_ball()
    text = scene.text
    with pytest.raises(carom.Error, match="did you mean 'restitution'"):
        scene.set("body.ball.restitutoin", 1)
    with pytest.raises(carom.Error, match="radius"):
        scene.add_body("other", "sphere", radius=float("nan"))
    with pytest.raises(carom.Error, match="did you mean 'height'"):
        scene.set_parameters(hieght=1)
    with pytest.raises(TypeError):
        scene.set("title", object())
    with pytest.raises(TypeError):
        scene.parameters["height"] = 1
    with pytest.raises(carom.Error, match=r"end the name with \.toml"):
        scene.save("part.stl")
    assert scene.text == text


def test_a_late_table_that_is_refused_is_dropped_alone():
    scene = carom.Scene()
    for k in range(130):
        scene.add_body(f"b{k}", "sphere", radius=-1 if k == 117 else 1, position=[3 * k, 0, 0])
    with pytest.raises(carom.Error, match="b117"):
        scene.start()
    assert len(scene.start().names) == 129


def test_copies_are_apart():
    scene = dropped_ball()
    for twin in (scene.copy(), copy.deepcopy(scene), pickle.loads(pickle.dumps(scene))):
        twin.set_parameters(height=7)
        assert (scene.parameters["height"], twin.start()["ball"].position[1]) == (2, 7.1)


@pytest.mark.parametrize(
    "content",
    [b"", b"version = 2\n[[body]]\nshape = 'spere'\n", b"title = '\xe4'\nbody = 3,5", b"script.source = 'error(1)'"],
)
def test_errors_are_the_programs(content):
    Path("bad.toml").write_bytes(content)
    with pytest.raises(carom.Error) as caught:
        carom.Scene("bad.toml").run(1)
    assert program("simulate", "bad.toml", "--duration", 1).stderr == f"carom: {caught.value}\n"


def test_a_script_from_elsewhere_needs_consent(capsys):
    os.mkdir("lesson")
    Path("rules.lua").write_text("print('hello')")
    Path("lesson/s.toml").write_text("script.file = '../rules.lua'")
    with pytest.raises(carom.Error, match="allow_scripts"):
        carom.Scene("lesson/s.toml")
    carom.Scene("lesson/s.toml", allow_scripts="rules.lua").start()
    assert capsys.readouterr().out == "hello\n"


def test_presets_are_listed():
    assert {"projectile", "welcome"} <= set(carom.presets())
