# The libFuzzer programs, which the `fuzz` preset builds: fuzz_<name> for each folder of seeds.

foreach(library carom_collision carom_physics carom_scenes)
    target_compile_definitions(${library} PRIVATE _GLIBCXX_ASSERTIONS HWY_COMPILE_ONLY_STATIC)
endforeach()
# Instrumented, each of these takes clang many minutes. The `sanitize` preset checks them.
set(kernels ball_joints.cpp kernels.cpp rows.cpp)
list(TRANSFORM kernels PREPEND ${PROJECT_SOURCE_DIR}/physics/solvers/wide/)
set_source_files_properties(${kernels} TARGET_DIRECTORY carom_physics PROPERTIES
    COMPILE_OPTIONS -fno-sanitize=all SKIP_PRECOMPILE_HEADERS ON)

add_library(fuzz_targets STATIC edits.cpp formula.cpp parts.cpp scenes.cpp)
target_link_libraries(fuzz_targets PUBLIC carom_scenes)

file(GLOB names RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/seeds CONFIGURE_DEPENDS seeds/*)
foreach(name IN LISTS names)
    add_executable(fuzz_${name} entry.cpp)
    target_compile_definitions(fuzz_${name} PRIVATE CAROM_FUZZ_TARGET=fuzz_${name})
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    target_link_libraries(fuzz_${name} PRIVATE fuzz_targets)
endforeach()
