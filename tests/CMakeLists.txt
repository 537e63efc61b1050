find_package(doctest REQUIRED)
pkg_check_modules(bullet REQUIRED IMPORTED_TARGET bullet)
pkg_check_modules(highway REQUIRED IMPORTED_TARGET libhwy)

add_library(test_main STATIC support/main.cpp support/program.cpp support/source_path.cpp support/temporary_folder.cpp)
target_include_directories(test_main PUBLIC ${PROJECT_SOURCE_DIR})
set_source_files_properties(support/program.cpp PROPERTIES COMPILE_DEFINITIONS CAROM_PROGRAM="$<TARGET_FILE:carom>")
set_source_files_properties(support/source_path.cpp PROPERTIES
    COMPILE_DEFINITIONS CAROM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
carom_favour_compile_time(test_main)
target_compile_definitions(test_main PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
target_link_libraries(test_main PUBLIC doctest::doctest)

# Bullet is for comparison only, and never part of the product.
add_library(bullet_world STATIC bullet/bullet_world.cpp)
target_link_libraries(bullet_world PUBLIC carom_physics PRIVATE PkgConfig::bullet)

# The suite `name` is the program <name>_tests, made of the sources below the folder of that name.
function(carom_add_suite name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
    if(sources)
        add_executable(${name}_tests ${sources})
        carom_favour_compile_time(${name}_tests)
        carom_precompile(${name}_tests <doctest/doctest.h>)
        target_link_libraries(${name}_tests PRIVATE test_main ${ARGN})
        add_test(NAME ${name} COMMAND ${name}_tests)
    endif()
endfunction()

carom_add_suite(collision carom_collision)
carom_add_suite(physics carom_physics PkgConfig::highway)
carom_add_suite(validation bullet_world)
carom_add_suite(scenes carom_scenes)
carom_add_suite(render carom_app)
carom_add_suite(app carom_app)
carom_add_suite(window carom_app)
add_dependencies(app_tests carom)
target_sources(scenes_tests PRIVATE fuzz/edits.cpp fuzz/formula.cpp fuzz/parts.cpp fuzz/scenes.cpp)
if(TARGET carom-step)
    add_dependencies(scenes_tests carom-step)
    set_source_files_properties(app/manual_test.cpp scenes/parts/step_test.cpp PROPERTIES
        COMPILE_DEFINITIONS CAROM_HAS_STEP)
    set(step_file ${CMAKE_CURRENT_SOURCE_DIR}/fixtures/bracket.step)
endif()
if(CAROM_SANITIZERS)
    foreach(program carom render_tests app_tests window_tests)
        target_sources(${program} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}/support/foreign_leaks.cpp)
    endforeach()
endif()

if(TARGET carom_python)
    set(python ${Python_EXECUTABLE})
    add_test(NAME python COMMAND ${python} -B -m pytest -q WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(python PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/lib/python)
endif()

add_test(NAME install COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR} -DVERSION=${PROJECT_VERSION}
    -DGENERATOR=${CMAKE_GENERATOR} -DCOMPILER=${CMAKE_CXX_COMPILER} -DSANITIZERS=${CAROM_SANITIZERS}
    -DSTEP_FILE=${step_file} -DPYTHON=${python} -P ${CMAKE_CURRENT_SOURCE_DIR}/install/install_test.cmake)
add_test(NAME layers COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/install/layers_test.cmake)

# Each source directly in benchmarks/ is a program of its own, built by the target `benchmarks`.
add_custom_target(benchmarks)
file(GLOB benchmark_sources CONFIGURE_DEPENDS benchmarks/*.cpp)
foreach(source IN LISTS benchmark_sources)
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name}_benchmark EXCLUDE_FROM_ALL ${source})
    if(name MATCHES "^(accuracy|forces|loads)$")
        target_link_libraries(${name}_benchmark PRIVATE bullet_world)
    else()
        target_link_libraries(${name}_benchmark PRIVATE carom_app)
    endif()
    set_target_properties(${name}_benchmark PROPERTIES
        OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/benchmarks)
    add_dependencies(benchmarks ${name}_benchmark)
endforeach()

if(TARGET carom_python)
    add_dependencies(python_benchmark carom_python)
endif()
target_compile_definitions(python_benchmark PRIVATE CAROM_PYTHON="${python}"
    CAROM_MODULES="${PROJECT_BINARY_DIR}/lib/python" CAROM_SCRIPT="${CMAKE_CURRENT_SOURCE_DIR}/benchmarks/stepping.py")

# These belong to other builds. Listing them here gives clang-tidy and editors their compile commands.
add_library(built_elsewhere OBJECT EXCLUDE_FROM_ALL
    fuzz/entry.cpp install/outside/bounce.cpp install/outside/checks.cpp support/foreign_leaks.cpp)
target_compile_definitions(built_elsewhere PRIVATE CAROM_FUZZ_TARGET=fuzz_stl)
target_link_libraries(built_elsewhere PRIVATE carom_scenes)
