find_package(doctest REQUIRED)
pkg_check_modules(bullet IMPORTED_TARGET bullet)

add_library(test_main STATIC support/main.cpp)
carom_favour_compile_time(test_main)
target_compile_definitions(test_main PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
target_link_libraries(test_main PUBLIC doctest::doctest)

# The suite `name` is the program <name>_tests, made of the sources below the folder of that name.
function(carom_add_suite name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
    if(sources)
        add_executable(${name}_tests ${sources})
        carom_favour_compile_time(${name}_tests)
        target_link_libraries(${name}_tests PRIVATE test_main ${ARGN})
        add_test(NAME ${name} COMMAND ${name}_tests)
    endif()
endfunction()

carom_add_suite(collision carom_collision)
carom_add_suite(physics carom_physics)
carom_add_suite(scenes carom_scenes)
carom_add_suite(render carom_app)
carom_add_suite(app carom_app)
carom_add_suite(window carom_app)

# Each source directly in benchmarks/ is a program of its own, built by the target `benchmarks`.
add_custom_target(benchmarks)
file(GLOB benchmark_sources CONFIGURE_DEPENDS benchmarks/*.cpp)
foreach(source IN LISTS benchmark_sources)
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name}_benchmark EXCLUDE_FROM_ALL ${source})
    target_link_libraries(${name}_benchmark PRIVATE carom_app)
    set_target_properties(${name}_benchmark PROPERTIES
        OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/benchmarks)
    add_dependencies(benchmarks ${name}_benchmark)
endforeach()
