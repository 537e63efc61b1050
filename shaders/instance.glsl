// The attributes of a ball or a box.

layout(location = 0) in vec3 instance_centre;
layout(location = 1) in vec3 instance_size; // A box's half size. For a ball: its radius, 1 if it is patterned, and 0.
layout(location = 2) in vec4 instance_rotation;
layout(location = 3) in vec4 instance_colour;
