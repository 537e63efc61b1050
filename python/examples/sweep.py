"""Which angle throws a ball farthest, with and without air? Writes sweep.png."""

import matplotlib.pyplot as plt
import numpy as np

import carom

scene = carom.Scene()
scene.add_parameter("angle", 45)
scene.add_body("ground", "plane")
throw = ["25 * cos(radians(angle))", "25 * sin(radians(angle))", 0]
scene.add_body("ball", "sphere", radius=0.033, mass=0.058, position=[0, 0.033, 0], velocity=throw)
# The vertical velocity rises through zero at the instant that the ball lands.
scene.add_measure("range", "ball.position.x", when="ball.velocity.y", keep="first")

in_air = scene.copy()
in_air.add("fluid", density=1.2)

angles = np.arange(10, 81)
for label, setup in [("vacuum", scene), ("air", in_air)]:
    ranges = [setup.with_parameters(angle=angle).run(5.5).measures["range"][-1] for angle in angles]
    print(f"{label}: {max(ranges):.2f} m at {angles[np.argmax(ranges)]} degrees")
    plt.plot(angles, ranges, label=label)

plt.title("A tennis ball thrown at 25 m/s")
plt.xlabel("Launch angle (degrees)")
plt.ylabel("Range (m)")
plt.legend()
plt.savefig("sweep.png")
