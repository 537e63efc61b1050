pkg_check_modules(sdl REQUIRED IMPORTED_TARGET sdl2)
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

carom_add_folder(carom_app EXCLUDE "/app/main\\.cpp$")
carom_favour_compile_time(carom_app)
target_compile_definitions(carom_app PRIVATE CAROM_VERSION="${PROJECT_VERSION}")
target_link_libraries(carom_app PUBLIC carom_scenes carom_render PkgConfig::sdl PkgConfig::imgui PkgConfig::stb)

add_executable(carom main.cpp)
target_link_libraries(carom PRIVATE carom_app)
set_target_properties(carom PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
