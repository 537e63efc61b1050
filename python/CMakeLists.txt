# The package `carom`, which is put together in lib/python of the build folder.

# Debian's NumPy and the Debian package belong to the system's Python, which is often not the first on the PATH.
find_program(Python_EXECUTABLE python3 HINTS /usr/bin)
find_package(Python 3.11 COMPONENTS Interpreter Development.Module)
if(Python_FOUND)
    find_package(pybind11 CONFIG)
endif()
if(NOT pybind11_FOUND)
    message(STATUS "Building without the Python module: it needs pybind11, and the headers of Python 3.11 or later")
    return()
endif()

set(package ${PROJECT_BINARY_DIR}/lib/python/carom)
file(GLOB sources CONFIGURE_DEPENDS binding/*.cpp)
Python_add_library(carom_python MODULE WITH_SOABI ${sources})
set_target_properties(carom_python PROPERTIES
    OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package} UNITY_BUILD ${CAROM_UNITY} UNITY_BUILD_BATCH_SIZE 0)
carom_favour_compile_time(carom_python)
target_compile_definitions(carom_python PRIVATE CAROM_VERSION="${PROJECT_VERSION}")
target_link_libraries(carom_python PRIVATE carom_app pybind11::headers)
# Only the entry point is exported, so that nothing clashes with another module's copy of a library.
target_link_options(carom_python PRIVATE
    LINKER:--as-needed LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/binding/exports.map)
if(TARGET carom-step)
    add_dependencies(carom_python carom-step)
endif()

file(GLOB files CONFIGURE_DEPENDS carom/*.py carom/*.pyi carom/py.typed)
foreach(file IN LISTS files)
    cmake_path(GET file FILENAME name)
    add_custom_command(OUTPUT ${package}/${name} DEPENDS ${file}
        COMMAND ${CMAKE_COMMAND} -E copy ${file} ${package}/${name} VERBATIM)
    list(APPEND copies ${package}/${name})
endforeach()
add_custom_target(carom_python_files DEPENDS ${copies})
add_dependencies(carom_python carom_python_files)

set(destination lib/python3/dist-packages/carom)
install(TARGETS carom_python DESTINATION ${destination})
install(FILES ${files} DESTINATION ${destination})
install(DIRECTORY examples DESTINATION ${CMAKE_INSTALL_DATADIR}/carom PATTERN __pycache__ EXCLUDE)

set(CAROM_PYTHON_MINOR ${Python_VERSION_MINOR} PARENT_SCOPE)
