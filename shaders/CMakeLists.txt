add_library(carom_shaders STATIC)
set_target_properties(carom_shaders PROPERTIES POSITION_INDEPENDENT_CODE ON)
carom_embed(carom_shaders embedded_shaders *.glsl *.vert *.frag *.geom)
