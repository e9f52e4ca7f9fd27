# What a desktop needs to know about Tightrope, the manual, and the Debian package.
if(TIGHTROPE_GUI)
    install(TARGETS tightrope-gui)
    install(FILES desktop/tightrope.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
    install(FILES desktop/tightrope.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages)
    install(FILES icons/tightrope.svg
            DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
    install(FILES desktop/tightrope-gui.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()
install(FILES desktop/tightrope.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ../README.md DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/tightrope)
install(DIRECTORY ../docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/tightrope
        FILES_MATCHING PATTERN *.md PATTERN *.png)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME tightrope)
set(CPACK_PACKAGE_CONTACT "The Tightrope maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Solves factor graphs exactly and by relaxation, trains structured predictors,
and bounds how far their relaxed answers lie from the exact ones.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
if(TIGHTROPE_GUI)
    # Loaded at run time, so no scan of the programs finds them.
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, fonts-dejavu-core")
endif()
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "libglpk-dev, libmaxflow-dev, libfmt-dev, zlib1g-dev, libpugixml-dev, libcsv-dev, \
libsqlite3-dev, libxxhash-dev, libutf8proc-dev, libbz2-dev, liblzma-dev, libzstd-dev, libpng-dev")
include(CPack)
