pkg_check_modules(epoxy REQUIRED IMPORTED_TARGET epoxy)
pkg_check_modules(fontconfig REQUIRED IMPORTED_TARGET fontconfig)
pkg_check_modules(highway REQUIRED IMPORTED_TARGET libhwy)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
find_package(meshoptimizer REQUIRED)

carom_add_folder(carom_render)
target_link_libraries(carom_render PUBLIC carom_collision
    PRIVATE carom_shaders PkgConfig::epoxy PkgConfig::fontconfig PkgConfig::highway PkgConfig::stb
        meshoptimizer::meshoptimizer)
