cmake_minimum_required(VERSION 3.24)
project(carom VERSION 0.1.0 DESCRIPTION "An exact physics sandbox and assembly checker" LANGUAGES C CXX)

option(CAROM_WARNINGS_AS_ERRORS "Fail the build on any compiler warning" OFF)
option(CAROM_STEP "Read STEP files, if Open CASCADE is installed" ON)
option(CAROM_PYTHON "Build the Python module, if pybind11 is installed" ON)
option(CAROM_TESTS "Build the tests and benchmarks" ON)
option(CAROM_ASSERTIONS "Keep Carom's and the standard library's assertions in an optimised build" OFF)
option(CAROM_UNITY "Compile each subfolder as one unit" ON)
set(CAROM_SANITIZERS "" CACHE STRING "Sanitizers to build with, as -fsanitize takes them")

include(.cmake/compiler.cmake)
include(.cmake/folders.cmake)
include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)

add_subdirectory(collision)
add_subdirectory(physics)
add_subdirectory(scenes)
add_subdirectory(shaders)
add_subdirectory(render)
add_subdirectory(app)
# A sanitizer has to be in the program from its start, and the interpreter has none.
if(CAROM_PYTHON AND NOT CAROM_SANITIZERS)
    add_subdirectory(python)
endif()

include(.cmake/library.cmake)
include(.cmake/layers.cmake)
include(.cmake/package.cmake)

# All that is installed.
add_custom_target(product DEPENDS carom carom_library $<TARGET_NAME_IF_EXISTS:carom_python>)

if(CAROM_SANITIZERS MATCHES fuzzer)
    add_subdirectory(tests/fuzz)
elseif(CAROM_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
