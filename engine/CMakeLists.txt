find_path(BOOST_MATH_INCLUDE_DIR boost/math/distributions/students_t.hpp REQUIRED)
tightrope_sources(sources tightrope)
# The solvers' loops gain from vectorising; elsewhere it would only slow the build.
set(solver_sources ${sources})
set(solver_folders "inference/(dual|exact|relaxed|tables)/")
list(FILTER solver_sources INCLUDE REGEX ${solver_folders})
list(FILTER sources EXCLUDE REGEX ${solver_folders})
add_library(tightrope-solvers OBJECT ${solver_sources})
target_include_directories(tightrope-solvers PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(tightrope-solvers PRIVATE Eigen3::Eigen fmt::fmt Tightrope::maxflow)
target_compile_options(tightrope-solvers PRIVATE $<$<CONFIG:Release>:-O3> -fno-trapping-math)

add_library(tightrope-engine STATIC ${sources} $<TARGET_OBJECTS:tightrope-solvers>)
add_library(Tightrope::engine ALIAS tightrope-engine)
target_compile_features(tightrope-engine PUBLIC cxx_std_20)
target_include_directories(tightrope-engine PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_include_directories(tightrope-engine SYSTEM PRIVATE ${BOOST_MATH_INCLUDE_DIR})
target_link_libraries(tightrope-engine
    PUBLIC "$<BUILD_INTERFACE:Eigen3::Eigen;fmt::fmt>" Threads::Threads
    PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> fmt::fmt pugixml::pugixml SQLite::SQLite3 ZLIB::ZLIB
            Tightrope::glpk Tightrope::cadical Tightrope::maxflow Tightrope::csv Tightrope::xxhash
            Tightrope::utf8proc BZip2::BZip2 LibLZMA::LibLZMA $<LINK_ONLY:PNG::PNG> Tightrope::zstd)
foreach(target tightrope-engine tightrope-solvers)
    tightrope_join_folders(${target})
    # Unoptimised and sanitized, the engine is too slow to test.
    target_compile_options(${target} PRIVATE $<$<CONFIG:Debug>:-Og>)
    target_precompile_headers(${target} PRIVATE ${TIGHTROPE_COMMON_HEADERS})
endforeach()
set_source_files_properties(tightrope/core/version.cpp PROPERTIES
    COMPILE_DEFINITIONS TIGHTROPE_VERSION="${PROJECT_VERSION}" SKIP_PRECOMPILE_HEADERS ON)

include(cmake/Install.cmake)
