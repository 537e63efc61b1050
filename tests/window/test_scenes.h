#pragma once

#include <string>

namespace carom {

/// A floor, seen from the front and a little above.
inline const std::string floor_scene = R"(version = 1
[camera]
position = [0, 2.5, 8]
target = [0, 1, 0]
[[body]]
name = "floor"
shape = "plane"
)";

/// On it, a red ball to the left and a box to the right.
inline const std::string ball_and_box = floor_scene + R"([[body]]
name = "ball"
shape = "sphere"
radius = 0.4
position = [-1.5, 0.4, 0]
colour = "#d02020"
[[body]]
name = "box"
shape = "box"
size = [0.8, 0.8, 0.8]
position = [1.5, 0.4, 0]
mass = 20
)";

/// A ball that bounces about and strikes a box.
inline const std::string bouncing_scene = floor_scene + R"([[body]]
name = "ball"
shape = "sphere"
radius = 0.3
position = [-2, 2, 0]
velocity = [1.5, 0, 0.1]
restitution = 0.8
mass = 2
[[body]]
name = "box"
shape = "box"
size = [0.6, 0.6, 0.6]
position = [0.5, 0.3, 0]
mass = 1
)";

} // namespace carom
