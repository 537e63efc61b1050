find_package(glm REQUIRED)
find_package(fmt REQUIRED)
find_package(TBB REQUIRED)
pkg_check_modules(highway REQUIRED IMPORTED_TARGET libhwy)
pkg_check_modules(qhull REQUIRED IMPORTED_TARGET qhull_r)

carom_add_folder(carom_collision)
set_target_properties(carom_collision PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(carom_collision PRIVATE -fno-semantic-interposition)
target_include_directories(carom_collision PUBLIC include)
target_link_libraries(carom_collision
    PUBLIC glm::glm fmt::fmt
    PRIVATE TBB::tbb PkgConfig::highway PkgConfig::qhull)
