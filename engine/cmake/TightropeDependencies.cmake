# The engine's libraries, found the same way in the build and in the installed package.
find_package(Threads REQUIRED)
find_package(BZip2 REQUIRED)
find_package(fmt REQUIRED)
find_package(LibLZMA REQUIRED)
find_package(PNG REQUIRED)
find_package(pugixml REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(ZLIB REQUIRED)

# These ship no CMake package.
function(tightrope_import library header)
    if(TARGET Tightrope::${library})
        return()
    endif()
    find_path(${library}_INCLUDE_DIR ${header} PATH_SUFFIXES maxflow-3.0 REQUIRED)
    find_library(${library}_LIBRARY ${library} REQUIRED)
    add_library(Tightrope::${library} UNKNOWN IMPORTED GLOBAL)
    set_target_properties(Tightrope::${library} PROPERTIES
        IMPORTED_LOCATION ${${library}_LIBRARY}
        INTERFACE_INCLUDE_DIRECTORIES ${${library}_INCLUDE_DIR})
endfunction()
tightrope_import(glpk glpk.h)
tightrope_import(cadical cadical.hpp)
tightrope_import(maxflow maxflow.h)
tightrope_import(csv csv.h)
tightrope_import(xxhash xxhash.h)
tightrope_import(utf8proc utf8proc.h)
tightrope_import(zstd zstd.h)
