find_package(glm REQUIRED)
find_package(fmt REQUIRED)
find_package(TBB REQUIRED)
pkg_check_modules(highway REQUIRED IMPORTED_TARGET libhwy)
pkg_check_modules(qhull REQUIRED IMPORTED_TARGET qhull_r)

carom_add_folder(carom_collision)
target_compile_options(carom_collision PRIVATE -fno-semantic-interposition)
target_include_directories(carom_collision PUBLIC include)
target_link_libraries(carom_collision
    PUBLIC glm::glm fmt::fmt
    PRIVATE TBB::tbb PkgConfig::highway PkgConfig::qhull)

# The engine's inner loops get the same treatment as physics/.
file(GLOB inner_loops base/math.cpp pipeline/*.cpp shapes/*.cpp)
set_source_files_properties(${inner_loops} PROPERTIES
    SKIP_PRECOMPILE_HEADERS ON
    COMPILE_OPTIONS "$<$<CONFIG:Release>:-O3;-fno-tree-vectorize>"
    COMPILE_DEFINITIONS "GLM_FORCE_XYZW_ONLY;$<$<CONFIG:Release>:GLM_FORCE_INLINE>")
