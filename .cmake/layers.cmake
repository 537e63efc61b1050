# The folders share one include path, so the compiler alone would let any of them use any other.

set(patterns "")
foreach(layer collision physics scenes render app python)
    list(APPEND patterns ${layer}/*.cpp ${layer}/*.h)
endforeach()
file(GLOB_RECURSE code CONFIGURE_DEPENDS ${patterns})

add_custom_command(
    OUTPUT layers.checked
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_LIST_DIR}/check_layers.cmake
    COMMAND ${CMAKE_COMMAND} -E touch layers.checked
    DEPENDS ${code} ${CMAKE_CURRENT_LIST_DIR}/check_layers.cmake
    COMMENT "Checking the layers"
    VERBATIM)
add_custom_target(layers DEPENDS layers.checked)
add_dependencies(carom layers)
add_dependencies(carom_library layers)
