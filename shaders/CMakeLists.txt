add_library(carom_shaders STATIC)
carom_embed(carom_shaders embedded_shaders *.glsl *.vert *.frag *.geom)
