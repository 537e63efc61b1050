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
apart. The package holds the program, and the engine as a C++ library.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# OpenGL and the font are opened at run time, so no scan of the programs finds them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libgl1, libegl1, libgl1-mesa-dri, fonts-inter")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libglm-dev)
include(CPack)
