find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)
set(python_interpreter ${Python_EXECUTABLE} PARENT_SCOPE)
set(package ${PROJECT_BINARY_DIR}/python/tightrope)

tightrope_sources(sources native)
Python_add_library(tightrope-native MODULE WITH_SOABI ${sources})
tightrope_join_folders(tightrope-native)
set_target_properties(tightrope-native PROPERTIES
    OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package} CXX_VISIBILITY_PRESET hidden)
target_include_directories(tightrope-native PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(tightrope-native
    PRIVATE Tightrope::engine pybind11::headers nlohmann_json::nlohmann_json)
# It only passes arguments on, and pybind11 is slow to optimise.
target_compile_options(tightrope-native PRIVATE $<$<CONFIG:Release>:-O1>)
# Other modules in the process may bring their own CaDiCaL.
target_link_options(tightrope-native PRIVATE LINKER:--exclude-libs,ALL)

file(GLOB python_files CONFIGURE_DEPENDS tightrope/*.py tightrope/*.pyi tightrope/py.typed)
add_custom_target(tightrope-python ALL
    COMMAND ${CMAKE_COMMAND} -E copy_if_different ${python_files} ${package}
    COMMENT "Copying the Python sources")
add_dependencies(tightrope-python tightrope-native)

if(SKBUILD)
    install(TARGETS tightrope-native DESTINATION tightrope COMPONENT python)
endif()
