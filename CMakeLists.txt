cmake_minimum_required(VERSION 3.24)
project(carom VERSION 0.1.0 DESCRIPTION "An exact physics sandbox and assembly checker" LANGUAGES C CXX)

option(CAROM_WARNINGS_AS_ERRORS "Fail the build on any compiler warning" OFF)
option(CAROM_STEP "Read STEP files, if Open CASCADE is installed" ON)
option(CAROM_TESTS "Build the tests and benchmarks" ON)
set(CAROM_SANITIZERS "" CACHE STRING "Sanitizers to build with, as -fsanitize takes them")

include(.cmake/compiler.cmake)
include(.cmake/folders.cmake)
find_package(PkgConfig REQUIRED)

add_subdirectory(collision)
add_subdirectory(physics)
add_subdirectory(scenes)
add_subdirectory(shaders)
add_subdirectory(render)
add_subdirectory(app)

if(CAROM_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
