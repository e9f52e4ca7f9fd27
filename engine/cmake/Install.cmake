# Installs the engine as the CMake package Tightrope.
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Tightrope)

set_target_properties(tightrope-engine PROPERTIES EXPORT_NAME engine)
install(TARGETS tightrope-engine EXPORT TightropeTargets
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT TightropeTargets NAMESPACE Tightrope:: DESTINATION ${package_folder})
write_basic_package_version_file(TightropeConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/TightropeConfig.cmake cmake/TightropeDependencies.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/TightropeConfigVersion.cmake
        DESTINATION ${package_folder})

# Only the headers that tightrope.h reaches are installed.
set(waiting tightrope/tightrope.h)
set(public_headers "")
while(waiting)
    list(POP_FRONT waiting header)
    if(NOT header IN_LIST public_headers)
        list(APPEND public_headers ${header})
        get_filename_component(folder ${header} DIRECTORY)
        install(FILES ${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/${folder})
        file(STRINGS ${header} includes REGEX "^#include <tightrope/")
        list(TRANSFORM includes REPLACE "#include <(.*)>" "\\1")
        list(APPEND waiting ${includes})
    endif()
endwhile()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${public_headers})
