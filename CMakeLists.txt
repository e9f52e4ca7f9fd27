cmake_minimum_required(VERSION 3.25)
project(Tightrope VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "A workbench for LP relaxations of factor graphs")

option(TIGHTROPE_GUI "Build the window (needs Qt 6)" ON)
option(TIGHTROPE_TESTS "Build the tests and benchmarks (needs Qt Test)" ON)
option(TIGHTROPE_PYTHON "Build the Python module (needs pybind11)" OFF)
set(TIGHTROPE_SANITIZERS "" CACHE STRING "Sanitizers to build with, such as address,undefined")

include(GNUInstallDirs)
include(engine/cmake/Toolchain.cmake)
include(engine/cmake/TightropeDependencies.cmake)
# These have only headers, so the installed package does not need them.
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(nlohmann_json 3.11 REQUIRED)

add_subdirectory(engine)
if(TIGHTROPE_PYTHON)
    add_subdirectory(app/python)
endif()
if(SKBUILD)
    return() # pip wants only the module.
endif()
add_subdirectory(app/cli)
if(TIGHTROPE_GUI)
    find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Charts Svg)
    add_subdirectory(ui)
    add_subdirectory(app/gui)
endif()
add_subdirectory(resources)
if(TIGHTROPE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
