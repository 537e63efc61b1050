import os
from pathlib import Path

import numpy as np
import pytest

import carom
from conftest import STEP_FILE, needs_step, program, program_json, write_box


def stack(folder="stack", sink=0.0):
    """A lid lies on a base, or sinks into it, and a block stands 0.25 to their side."""
    write_box(f"{folder}/base.obj", (0, 0, 0), (10, 10, 10))
    write_box(f"{folder}/block.obj", (10.25, 0, 0), (15, 4, 10))
    write_box(f"{folder}/lid.obj", (1, 10 - sink, 1), (9, 12, 9))
    return folder


def without_times(report):
    return {key: value for key, value in report.items() if key != "stats"}


def test_parts_are_arrays():
    parts = carom.Parts(Path(stack()).glob("*.obj"))
    assert (parts.names, parts.unit, len(parts)) == (["base", "block", "lid"], None, 3)
    assert parts["lid"].volume == parts[-1].volume == pytest.approx(128)
    assert parts["bl*"].bounds.tolist() == [[10.25, 0, 0], [15, 4, 10]]
    scene = carom.Scene()
    scene.add_body("lid", "mesh", vertices=parts["lid"].vertices, triangles=parts["lid"].triangles, density=2)
    assert scene.start().masses == pytest.approx([256])


@needs_step
def test_step_is_read_as_the_program_reads_it():
    expected = program_json("inspect", STEP_FILE)["parts"]
    found = [(part.name, part.volume, part.bounds.tolist()) for part in carom.Parts(STEP_FILE)]
    assert found == [(part["name"], part["volume"], part["bounds"]) for part in expected]


@pytest.mark.parametrize(("preset", "method"), [("worm_gearbox", "refined"), ("shaft_in_bearing", "paper")])
def test_a_check_is_the_programs_bit_for_bit(preset, method):
    expected = program_json("assembly", preset, "--clearance", 1, "--direction", "1,1,0", "--method", method)
    check = carom.Assembly(preset).choose(clearance=1, directions=[(1, 1, 0)], method=method).check()
    names = np.array(check.names)
    assert without_times(check.as_dict()) == without_times(expected)
    assert {name: matrix.tolist() for name, matrix in check.matrices.items()} == expected["matrix"]
    assert [step.move for step in check.sequence] == [names[step["move"]].tolist() for step in expected["sequence"]]
    assert check.order["direction"].tolist() == [
        step["direction"] for step in expected["sequence"] for _ in step["move"]
    ]
    assert len(check.clearances) > 0
    for key in ("distance", "points"):
        assert check.clearances[key].tolist() == [gap[key] for gap in expected["clearances"]]
    assert check.clearances["second"].tolist() == [names[gap["parts"][1]] for gap in expected["clearances"]]


def test_matrices_and_gaps_of_a_stack():
    check = carom.Assembly(stack(), tolerance=0.01).choose(base="base").check()
    assert check
    assert (check.matrices["-y"][2, 0], check.matrices["+y"][2, 0], check.matrices["+x"][2, 0]) == (2, 0, 1)
    assert sorted(check.order["part"]) == ["block", "lid"]
    assert check.gap("base", 1).distance == pytest.approx(0.25)
    assert check.gap("lid", (5, 15, 5)).points == pytest.approx(np.array([[5, 12, 5], [5, 15, 5]]))
    assert check.verdict in str(check)


def test_a_clash_fails_until_it_is_accepted_and_that_is_saved():
    assembly = carom.Assembly(stack(sink=0.5), tolerance=0.01)
    check = assembly.check()
    assert not check
    assert check.overlaps[["first", "second", "excused"]].tolist() == [("base", "lid", False)]
    assert check.overlaps["depth"] == pytest.approx([0.5], abs=0.01)
    assert assembly.check(compare="stack").passes
    assert not assembly.check(compare=stack("before")).passes
    assembly.choose(accept=[("base", "lid", 0.6, "a seal, soft")], leave_out="block")
    os.chdir("before")
    assembly.save("saved.toml")
    saved = program_json("assembly", "saved.toml")
    assert (saved["overlaps"][0]["accepted"], saved["left_out"]) == (True, [1])


def test_reports_are_written_by_their_ending():
    check = carom.Assembly(stack(), tolerance=0.01).check()
    check.write("order.csv", table="sequence")
    expected = program("assembly", "stack", "--tolerance", 0.01, "--format", "csv", "--table", "sequence")
    assert Path("order.csv").read_text() == expected.stdout
    check.write("report.html")
    assert "data:image/" in Path("report.html").read_text()
    check.write("moves.glb")
    assert Path("moves.glb").read_bytes().startswith(b"glTF")
    with pytest.raises(carom.Error, match="end the name with"):
        check.write("stack/lid.obj")
    with pytest.raises(carom.Error, match="sequence"):
        check.write("order.csv", table="order")


def test_mistakes_are_the_programs_and_change_nothing():
    assembly = carom.Assembly(stack())
    with pytest.raises(carom.Error) as caught:
        assembly.choose(clearance=5, base="lit")
    assert program("assembly", "stack", "--base", "lit").stderr == f"carom: {caught.value}\n"
    with pytest.raises(carom.Error, match="a list such as"):
        assembly.choose(threads=("base", "lid"))
    assert assembly.check().passes
    Path("cut.stl").write_text("solid a\nfacet normal 0 0")
    with pytest.raises(carom.Error) as caught:
        carom.Parts("cut.stl")
    assert program("inspect", "cut.stl").stderr == f"carom: {caught.value}\n"
    for kind in (carom.Parts, carom.Assembly, carom.Fit):
        with pytest.raises(carom.Error, match="name"):
            kind(Path().glob("*.none"))


def test_a_machine_is_the_programs():
    expected = program_json(
        "machine", "worm_gearbox", "--travel", 40, "--input", "worm", "--fixed", "spacer,housing", "--friction", 0.2
    )
    assembly = carom.Assembly("worm_gearbox").choose(input="worm", joints=[carom.Joint("fixed", "spacer", "housing")])
    check = assembly.choose(friction=0.2).run_machine(40)
    assert check.as_dict() == expected
    assert (check.passes, check.verdict) == (expected["passes"], expected["verdict"])
    with pytest.raises(carom.Error, match="axis"):
        assembly.choose(joints=[carom.Joint("hinge", "worm", axis=(0, 0, 0))])


def test_a_fit_is_the_programs_bit_for_bit():
    expected = program_json("fit", "ear_canal", "--clearance", 0.3, "--method", "exact")
    check = carom.Fit("ear_canal").check(clearance=0.3, method="exact")
    assert check.as_dict() == expected
    assert (check.fits, check.severity) == (expected["fits"], expected["severity"])
    for component in expected["components"]:
        found = check.components[component["name"]]
        assert found.push.tolist() == component["push"]
        for key in ("point", "vector", "depth"):
            assert found.vertices[key].tolist() == [point[key] for point in component["penetrations"]]


def test_a_component_is_moved_locked_and_placed():
    fit = carom.Fit(write_box("chip.obj", (1, 1, 1), (3, 3, 3)), write_box("case.obj", (0, 0, 0), (10, 10, 10)))
    assert fit.check(method="exact")
    fit.set_pose("chip", [-1.5, 0, 0])
    outside = fit.check()
    assert outside.components["chip"].vertices["depth"] == pytest.approx([0.5] * 4)
    fit.lock("chip")
    assert not fit.check(place=True)
    fit.lock("chip", False)
    assert fit.check(place=True, clearance=0.5)
    fit.save("placed.toml")
    assert program_json("fit", "placed.toml")["components"][0]["position"] == fit.pose("chip")[0].tolist()
