# Compiler settings shared by every target.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_FLAGS_DEBUG "-g1")

# `cmake --compile-no-warning-as-error` lifts this for a compiler that warns about more.
set(CMAKE_COMPILE_WARNING_AS_ERROR ON)
add_compile_options(-Wall -Wextra -Wpedantic -Wno-missing-field-initializers)
# Fused multiply-adds would make results depend on the processor.
add_compile_options(-ffp-contract=off)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # g++ 12 raises these inside std::string, std::optional and Eigen on correct code.
    add_compile_options(-Wno-restrict -Wno-maybe-uninitialized)
else()
    # clang 19 raises this inside libstdc++ 12's std::stable_sort.
    add_compile_options(-Wno-deprecated-declarations)
endif()

if(TIGHTROPE_SANITIZERS)
    add_compile_options(-fsanitize=${TIGHTROPE_SANITIZERS} -fno-sanitize-recover=all)
    add_link_options(-fsanitize=${TIGHTROPE_SANITIZERS})
endif()

find_program(CCACHE ccache)
if(CCACHE)
    # These settings let precompiled headers be cached, and shared between checkouts.
    set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}
        CCACHE_DEPEND=1 CCACHE_INODECACHE=1
        CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${CCACHE})
endif()

include(CheckLinkerFlag)
check_linker_flag(CXX -fuse-ld=mold HAVE_MOLD)
if(HAVE_MOLD)
    add_link_options(-fuse-ld=mold)
endif()

# Parsing these is most of a small file's compile time, so every target precompiles them.
set(TIGHTROPE_COMMON_HEADERS <algorithm> <chrono> <cmath> <filesystem> <functional> <map> <memory>
    <numeric> <optional> <set> <span> <stop_token> <string> <unordered_map> <variant> <vector>
    <fmt/format.h>)

# Every source and header under the current folder: adding a file needs no line here.
function(tightrope_sources result folder)
    file(GLOB_RECURSE found CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
    set(${result} ${found} PARENT_SCOPE)
endfunction()

# Each folder is compiled as one unit, so that its headers and templates are worked through once.
option(CMAKE_UNITY_BUILD "Compile each folder as one translation unit" ON)
function(tightrope_join_folders target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources EXCLUDE REGEX "TARGET_OBJECTS")
    foreach(source ${sources})
        cmake_path(GET source PARENT_PATH folder)
        cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
        cmake_path(NORMAL_PATH folder)
        string(MAKE_C_IDENTIFIER "${folder}" group)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP "${group}")
    endforeach()
endfunction()

# CMake 3.25 does not run moc again when such a list gains a file, unless its stamp is gone.
file(GLOB stamps ${PROJECT_BINARY_DIR}/*/*_autogen/timestamp
                 ${PROJECT_BINARY_DIR}/*/*/*_autogen/timestamp)
if(stamps)
    file(REMOVE ${stamps})
endif()
