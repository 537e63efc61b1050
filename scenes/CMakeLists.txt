carom_add_folder(carom_scenes EXCLUDE /scenes/parts/step_reader/)
target_include_directories(carom_scenes PUBLIC include)
target_link_libraries(carom_scenes PUBLIC carom_physics)

# The scene document and its control.
pkg_check_modules(tomlplusplus REQUIRED IMPORTED_TARGET tomlplusplus)
pkg_check_modules(lua REQUIRED IMPORTED_TARGET lua5.4-c++)
target_link_libraries(carom_scenes PRIVATE PkgConfig::tomlplusplus PkgConfig::lua)
carom_embed(carom_scenes embedded_presets presets/*.toml)
carom_embed(carom_scenes embedded_lua script/*.lua)

# Part import.
pkg_check_modules(part_formats REQUIRED IMPORTED_TARGET libzip nlohmann_json pugixml tinygltf zlib)
target_link_libraries(carom_scenes PRIVATE PkgConfig::part_formats)
add_subdirectory(parts/step_reader)
