"""The Python side of python.cpp. It takes a scene on standard input, and gives each step's ms as a raw double."""

import struct
import sys
import time

import carom

scene = carom.Scene(text=sys.stdin.read())
# The other side has its memory from the system already, after its first round.
scene.start(threads=1).step(3)

simulation = scene.start(threads=1)
times = []
for _ in range(int(sys.argv[1])):
    start = time.thread_time()
    simulation.step()
    positions = simulation.positions
    times.append(1e3 * (time.thread_time() - start))
sys.stdout.buffer.write(struct.pack(f"{len(times)}d", *times))
