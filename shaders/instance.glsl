// The attributes of a ball or a box.

layout(location = 0) in vec3 instance_centre;
layout(location = 1) in vec3 instance_size; // See Instance::size.
layout(location = 2) in vec4 instance_rotation;
layout(location = 3) in vec4 instance_colour;
