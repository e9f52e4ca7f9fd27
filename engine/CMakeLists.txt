find_path(BOOST_MATH_INCLUDE_DIR boost/math/distributions/students_t.hpp REQUIRED)
tightrope_sources(sources tightrope)
add_library(tightrope-engine STATIC ${sources})
tightrope_join_folders(tightrope-engine)
add_library(Tightrope::engine ALIAS tightrope-engine)
target_compile_features(tightrope-engine PUBLIC cxx_std_20)
target_include_directories(tightrope-engine PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_include_directories(tightrope-engine SYSTEM PRIVATE ${BOOST_MATH_INCLUDE_DIR})
target_link_libraries(tightrope-engine
    PUBLIC "$<BUILD_INTERFACE:Eigen3::Eigen;fmt::fmt>" Threads::Threads
    PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> fmt::fmt pugixml::pugixml SQLite::SQLite3 ZLIB::ZLIB
            Tightrope::glpk Tightrope::maxflow Tightrope::csv Tightrope::xxhash Tightrope::utf8proc
            LibArchive::LibArchive Tightrope::zstd)
# Unoptimised and sanitized, the engine is too slow to test.
target_compile_options(tightrope-engine PRIVATE $<$<CONFIG:Debug>:-Og>)
target_precompile_headers(tightrope-engine PRIVATE ${TIGHTROPE_COMMON_HEADERS})
set_source_files_properties(tightrope/core/version.cpp PROPERTIES
    COMPILE_DEFINITIONS TIGHTROPE_VERSION="${PROJECT_VERSION}" SKIP_PRECOMPILE_HEADERS ON)
# The solvers' loops gain from vectorising; elsewhere it would only slow the build.
list(FILTER sources INCLUDE REGEX "inference/(dual|exact|relaxed|tables)/")
set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)

include(cmake/Install.cmake)
