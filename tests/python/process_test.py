"""Threads, signals and child processes. A failure here is a hang, which the child's time limit ends."""

import threading

import pytest

import carom
from conftest import dropped_ball, python

INTERRUPTED = """
import os, signal, sys, threading, carom
{prepare}
# This thread runs only if the call gives up the interpreter's lock.
threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    {call}
except KeyboardInterrupt:
    {check}
    print("stopped")
"""


@pytest.mark.parametrize("call", ["s.run(1e9)", "s.step(10**12)", "s.run(1e9, every=100)"])
def test_ctrl_c_stops_a_run_between_two_steps(call):
    prepare = "scene = carom.Scene('pendulum'); s = scene.start()"
    check = "s.step(); assert s.time > 0.1 and s.positions.tolist() == scene.run(s.time).positions[-1].tolist()"
    result = python("-c", INTERRUPTED.format(prepare=prepare, call=call, check=check))
    assert result.stdout == "stopped\n", result.stderr


def test_ctrl_c_stops_a_check():
    prepare = "a = carom.Assembly('worm_gearbox').choose(directions=[(1, k, k * k) for k in range(1, 60)])"
    check = "assert not any(t.name.startswith('carom') for t in threading.enumerate())"
    result = python("-c", INTERRUPTED.format(prepare=prepare, call="while True: a.check()", check=check))
    assert result.stdout == "stopped\n", result.stderr


def test_a_second_thread_is_refused_while_a_simulation_runs():
    scene = dropped_ball()
    scene.set("script.source", "function on_step() print('tick') end")
    simulation, refusals = scene.start(), []

    class Listener:
        def write(self, text):
            thread = threading.Thread(target=intrude)
            thread.start()
            thread.join()

    def intrude():
        with pytest.raises(carom.Error, match="busy") as caught:
            simulation.step()
        refusals.append(caught)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("sys.stdout", Listener())
        simulation.step()
    assert refusals
    assert simulation.time == pytest.approx(1 / 60)


def test_a_sweep_can_be_spread_over_forked_processes():
    script = """
import multiprocessing, carom
def last(scene):
    return scene.run(0.1).positions[-1].tolist()
def drawn(scene):
    try:
        scene.draw((8, 8))
    except carom.Error as error:
        return str(error)
scene = carom.Scene('gas')
own = last(scene)
scene.draw((8, 8))
with multiprocessing.get_context('fork').Pool(2) as pool:
    print(pool.map(last, [scene] * 3) == [own] * 3, 'spawn' in pool.apply(drawn, [scene]))
"""
    result = python("-c", script)
    assert result.stdout == "True True\n", result.stderr
