# What `cmake --install` adds to the library, and the Debian package that `cpack` makes of it all.

install(TARGETS carom)
install(FILES .cmake/desktop/carom.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES .cmake/desktop/carom.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(DIRECTORY scenes/presets DESTINATION ${CMAKE_INSTALL_DATADIR}/carom OPTIONAL)
install(FILES README.md TYPE DOC OPTIONAL)
install(DIRECTORY docs TYPE DOC OPTIONAL)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Carom developers")
set(CPACK_PACKAGE_DESCRIPTION
    "Carom simulates balls, boxes and formula-defined solids with exact impacts, and
finds which parts of a CAD assembly block which, and in what order they come
apart. The package holds the program, the C++ library and the Python module.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# OpenGL, the font and ffmpeg are looked for at run time, so no scan of the programs finds them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libgl1, libegl1, libgl1-mesa-dri, fonts-inter, ffmpeg")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libglm-dev)
if(TARGET carom_python)
    # The module suits one minor version of Python.
    math(EXPR next "${CAROM_PYTHON_MINOR} + 1")
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS
        ", python3 (>= 3.${CAROM_PYTHON_MINOR}~), python3 (<< 3.${next}), python3-numpy")
    string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", python3-matplotlib")
    set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA
        ${CMAKE_CURRENT_LIST_DIR}/debian/postinst ${CMAKE_CURRENT_LIST_DIR}/debian/prerm)
    set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
endif()
include(CPack)
