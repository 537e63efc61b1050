import numpy as np
import pytest

import carom
from conftest import SOURCE, dropped_ball, program_json

SPAWNER = """version = 2
body = [{name = 'floor', shape = 'plane'}, {name = 'first', shape = 'sphere', radius = 0.1, position = [0, 1, 0]}]
script.source = '''
ticks = 0
function on_step()
    ticks = ticks + 1
    if ticks == 30 then spawn {name = 'late', shape = 'sphere', radius = 0.1, position = {math.random(), 2, 1}} end
    if ticks == 45 then body('first'):remove() end
end
'''
"""


def same(array, values):
    return np.array_equal(array, np.array(values, float).reshape(np.shape(array)), equal_nan=True)


@pytest.mark.parametrize(
    "preset", ["newtons_cradle", "incline", "projectile", "atwood", "swinging_bar", "pinball", "gas"]
)
def test_a_run_is_the_programs_bit_for_bit(preset):
    expected = program_json("simulate", preset, "--duration", 1.013, "--every", 0.07, "--events", "--forces")
    run = carom.Scene(preset).run(1.013, every=0.07, forces=True, threads=1)
    frames = expected["frames"]
    assert run.times.tolist() == [frame["time"] for frame in frames]
    assert run.names == [body["name"] for body in expected["bodies"]]
    for key in ("position", "orientation", "velocity", "spin"):
        array = getattr(run, key.replace("y", "ie") + "s")
        assert same(array, [[body[key] for body in frame["bodies"]] for frame in frames])
    assert list(run.measures) == list(frames[0]["measures"])
    for name, values in run.measures.items():
        assert same(values, [frame["measures"][name] for frame in frames])
    for name in frames[0].get("theory", ()):
        assert same(run.theory[name], [frame["theory"][name] for frame in frames])
    for group in ("energy", "accounts"):
        for name in frames[0][group]:
            assert same(getattr(run, group)[name], [frame[group][name] for frame in frames])
    assert same(run.angular_momentum, [frame["totals"]["angular_momentum"] for frame in frames])
    for place, joint in enumerate(frames[0]["joints"]):
        for key in ("position", "force", "torque", "broken"):
            assert same(getattr(run.joints[joint["name"]], key), [frame["joints"][place][key] for frame in frames])

    forces = [(body["name"], force) for frame in frames for body in frame["bodies"] for force in body["forces"]]
    assert run.forces[["body", "kind", "source"]].tolist() == [(b, f["kind"], f.get("from", "")) for b, f in forces]
    for key in ("force", "point", "torque"):
        assert same(run.forces[key], [force[key] for _, force in forces])
    assert run.events[["time", "kind", "a"]].tolist() == [
        (e["time"], e["kind"], e["bodies"][0]) for e in expected["events"]
    ]
    for key in ("point", "normal", "speed", "impulse"):
        assert same(run.events[run.events["kind"] == "impact"][key], [e[key] for e in expected["events"] if key in e])
    assert run.stats["impacts"] == expected["stats"]["impacts"]


def test_stepping_by_hand_is_running():
    scene = carom.Scene("billiards")
    run, simulation, events = scene.run(0.5), scene.start(), []
    while simulation.time < 0.5 - 1e-9:
        simulation.step()
        events += simulation.events["time"].tolist()
    for key in ("positions", "orientations", "velocities", "spins"):
        assert np.array_equal(getattr(simulation, key), getattr(run, key)[-1])
    assert events == run.events["time"].tolist()


def test_a_step_is_not_mistaken_for_a_duration():
    simulation = carom.Simulation(dropped_ball())
    with pytest.raises(TypeError, match="run takes a duration"):
        simulation.step(0.5)
    simulation.step(np.int64(2))
    assert (simulation.time, list(simulation)) == (2 / 60, dropped_ball().names)


def test_a_second_stretch_goes_on_from_the_first():
    simulation = dropped_ball().start()
    simulation.run(0.1)
    second = simulation.run(0.2, every=0.1)
    assert second.times.tolist() == [0.1, 0.2, 0.3]
    assert second["ball"].position[:, 1] == pytest.approx(2.1 - 9.81 / 2 * second.times**2, rel=1e-12)


def test_a_recording_of_the_first_release_runs_to_its_end():
    path = SOURCE / "tests/fixtures/version1/run.replay.toml"
    with pytest.warns(carom.CaromWarning, match="no checksums") as caught:
        scene = carom.Scene(path)
    assert caught[0].filename == __file__
    simulation = scene.start()
    start = simulation.snapshot()
    last = [body["position"] for body in program_json("simulate", path)["frames"][-1]["bodies"]]
    for _ in range(2):
        simulation.run()
        assert simulation.positions.tolist() == last
        simulation.restore(start)


def test_bodies_are_nan_while_they_do_not_exist():
    run = carom.Scene(text=SPAWNER).run(1, every=0.2)
    assert run.names == ["floor", "first", "late"]
    assert np.isnan(run.positions[..., 0]).T.tolist() == [
        [False] * 6,
        [False] * 4 + [True] * 2,
        [True] * 3 + [False] * 3,
    ]


def test_a_snapshot_holds_the_script_and_the_bodies():
    simulation = carom.Scene(text=SPAWNER).start()
    simulation.step(20)
    snapshot = simulation.snapshot()
    first = simulation.run(1, every=0.1)
    simulation.restore(snapshot)
    simulation.apply_impulse("first", [9, 0, 0])
    simulation.step(3)
    simulation.restore(snapshot)
    assert simulation.names == ["floor", "first"]
    assert same(simulation.run(1, every=0.1).positions, first.positions)
    with pytest.raises(carom.Error, match="another run"):
        carom.Scene(text=SPAWNER).start().restore(snapshot)


def test_pushes_and_new_states_act_at_any_time():
    scene = dropped_ball()
    scene.set("world.gravity", [0, 0, 0])
    for start in (0, 0.001, 0.5):
        simulation = scene.start()
        simulation.run(start)
        simulation.apply_force("ball", [120, 0, 0])
        simulation.set_state("ball", position=[0, 5, 0])
        simulation.apply_impulse("ball", [0, 0, 6])
        simulation.set_state("ball", spin=[0, 1, 0])
        simulation.step(2)
        assert simulation.time == pytest.approx(start + 2 / 60)
        assert simulation["ball"].velocity == pytest.approx([1, 0, 3])
        assert simulation["ball"].position == pytest.approx([1.5 / 60, 5, 0.1])


def test_a_present_state_can_be_saved():
    simulation = dropped_ball().start()
    simulation.run(0.3)
    simulation.save("later.toml")
    assert np.array_equal(carom.Scene("later.toml").start().velocities, simulation.velocities)


def test_forces_and_readings_on_a_slope():
    scene = carom.Scene("incline").with_parameters(angle=30, friction=0.2, mass=2)
    normal = 2 * 9.81 * np.cos(np.pi / 6)
    run = scene.run(0.5, every=0.1, forces=True)
    assert np.linalg.norm(run.force_on("block", "friction"), axis=1) == pytest.approx([0.2 * normal] * 6, rel=1e-4)
    simulation = scene.start()
    simulation.run(0.5)
    assert np.array_equal(simulation.force_on("block"), run.force_on("block")[-1])
    assert (
        simulation.measures["normal_force"] == simulation.read("block.force.normal") == pytest.approx(normal, rel=1e-4)
    )
    assert simulation["block"].speed == pytest.approx(simulation.read("block.speed"))


def test_arrays_outlive_their_simulation_and_are_copies():
    simulation = dropped_ball().start()
    positions = simulation.positions
    positions[1, 1] = 7
    assert simulation.positions[1, 1] == 2.1
    simulation.step(30)
    del simulation
    assert positions.tolist() == [[0, 0, 0], [0, 7, 0]]


def test_an_empty_scene_gives_empty_arrays():
    run = carom.Scene().run(0.1, forces=True)
    assert (run.positions.shape, run.events["point"].shape, run.forces["force"].shape) == ((2, 0, 3), (0, 3), (0, 3))
    assert carom.Scene().start().positions.shape == (0, 3)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda s: s.run(), "duration is required"),
        (lambda s: s.run(-1), "^duration must not be negative"),
        (lambda s: s.run(float("nan")), "finite"),
        (lambda s: s.run(1, every=0), "^every must be greater than zero"),
        (lambda s: s.step(-1), "negative"),
        (lambda s: s["bal"], "no body named 'bal'; did you mean 'ball'"),
        (lambda s: s.run(0)["bal"], "no body named 'bal'; did you mean 'ball'"),
        (lambda s: s.run(0).force_on("ball"), "forces=True"),
        (lambda s: s.force_on("ball", "gravity"), "'gravitation'"),
        (lambda s: s.read("ball.sped"), "speed"),
        (lambda s: s.set_state("ball", position=[0, 1]), "3 numbers"),
        (lambda s: s.set_state("ball", velocity=[0, np.inf, 0]), "velocity"),
        (lambda s: s.apply_impulse("ball", [np.nan, 0, 0]), "impulse"),
    ],
)
def test_mistakes_are_named_and_change_nothing(call, message):
    simulation = dropped_ball().start()
    with pytest.raises(carom.Error, match=message):
        call(simulation)
    assert (simulation.time, simulation["ball"].position[1], simulation["ball"].speed) == (0, 2.1, 0)
