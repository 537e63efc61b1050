# libcarom: collision, physics and scenes as one shared library, which other projects get from find_package(carom).

include(CMakePackageConfigHelpers)
find_package(glm REQUIRED)

file(CONFIGURE OUTPUT library.cpp CONTENT "")
add_library(carom_library SHARED ${PROJECT_BINARY_DIR}/library.cpp)
set_target_properties(carom_library PROPERTIES
    OUTPUT_NAME carom
    EXPORT_NAME carom
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    LIBRARY_OUTPUT_DIRECTORY lib
    LINK_LIBRARY_OVERRIDE "WHOLE_ARCHIVE,carom_scenes,carom_physics,carom_collision")
target_link_libraries(carom_library PRIVATE carom_scenes carom_physics carom_collision PUBLIC glm::glm)
# Calls within the library stay direct, and cannot be taken over by a function of the same name in the user's program.
set(exports ${CMAKE_CURRENT_LIST_DIR}/exports.map)
target_link_options(carom_library PRIVATE
    LINKER:-Bsymbolic-functions LINKER:--as-needed LINKER:--version-script=${exports})
set_target_properties(carom_library PROPERTIES LINK_DEPENDS ${exports})
if(TARGET carom-step)
    add_dependencies(carom_library carom-step)
endif()
target_compile_features(carom_library PUBLIC cxx_std_20)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/carom)
write_basic_package_version_file(carom-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(TARGETS carom_library EXPORT carom-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT carom-targets NAMESPACE carom:: DESTINATION ${package_folder})
install(FILES .cmake/carom-config.cmake ${PROJECT_BINARY_DIR}/carom-config-version.cmake DESTINATION ${package_folder})
install(DIRECTORY collision/include/carom physics/include/carom scenes/include/carom TYPE INCLUDE)
