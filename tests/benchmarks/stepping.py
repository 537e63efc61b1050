"""The Python side of python.cpp. It takes a scene on standard input, and gives ms a step as a raw double."""

import struct
import sys
import time

import carom

steps = int(sys.argv[1])
simulation = carom.Scene(text=sys.stdin.read()).start(threads=1)
start = time.thread_time()
for _ in range(steps):
    simulation.step()
    positions = simulation.positions
sys.stdout.buffer.write(struct.pack("d", 1e3 * (time.thread_time() - start) / steps))
