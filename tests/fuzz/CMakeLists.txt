# The libFuzzer programs, which the `fuzz` preset builds. Each takes only the sources that its parser needs.

find_package(fmt REQUIRED)
find_package(TBB REQUIRED)
pkg_check_modules(fuzzed REQUIRED IMPORTED_TARGET libzip pugixml tinygltf tomlplusplus)

# carom_add_fuzzers(library NAMES names... SOURCES patterns...) makes fuzz_<name> for each name.
function(carom_add_fuzzers library)
    cmake_parse_arguments(PARSE_ARGV 1 fuzz "" "" "NAMES;SOURCES")
    list(TRANSFORM fuzz_SOURCES PREPEND ${PROJECT_SOURCE_DIR}/)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${fuzz_SOURCES})
    add_library(${library} STATIC ${sources})
    target_compile_definitions(${library} PRIVATE _GLIBCXX_ASSERTIONS)
    target_include_directories(${library} PUBLIC
        ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/collision/include ${PROJECT_SOURCE_DIR}/physics/include)
    target_link_libraries(${library} PUBLIC fmt::fmt TBB::tbb PkgConfig::fuzzed)
    foreach(name IN LISTS fuzz_NAMES)
        add_executable(fuzz_${name} entry.cpp)
        target_compile_definitions(fuzz_${name} PRIVATE CAROM_FUZZ_TARGET=fuzz_${name})
        target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
        target_link_libraries(fuzz_${name} PRIVATE ${library})
    endforeach()
endfunction()

carom_add_fuzzers(fuzzed_parts NAMES stl obj ply xyz 3mf gltf SOURCES
    tests/fuzz/parts.cpp collision/base/crew.cpp collision/base/parallel.cpp
    collision/mesh/edge_table.cpp collision/mesh/orientation.cpp collision/mesh/polygon.cpp collision/mesh/topology.cpp
    scenes/io/input_file.cpp scenes/io/text.cpp scenes/io/unicode.cpp
    scenes/parts/formats/*.cpp scenes/parts/placement.cpp scenes/parts/review.cpp)

carom_add_fuzzers(fuzzed_formula NAMES formula SOURCES tests/fuzz/formula.cpp collision/formula/*.cpp)

carom_add_fuzzers(fuzzed_scenes NAMES scene recording SOURCES
    tests/fuzz/scenes.cpp collision/base/math.cpp collision/base/polynomial.cpp
    collision/mesh/signed_surface.cpp collision/mesh/triangle*.cpp
    collision/pipeline/*.cpp collision/shapes/*.cpp collision/solid/*.cpp
    scenes/control/device_input.cpp scenes/document/*.cpp scenes/format/*.cpp
    scenes/io/output_file.cpp scenes/io/paths.cpp scenes/parts/part_files.cpp)
carom_embed(fuzzed_scenes embedded_presets ${PROJECT_SOURCE_DIR}/scenes/presets/*.toml)
target_compile_definitions(fuzzed_scenes PRIVATE HWY_COMPILE_ONLY_STATIC)
target_link_libraries(fuzzed_scenes PUBLIC fuzzed_formula fuzzed_parts)
