find_package(CLI11 REQUIRED)
tightrope_sources(sources .)
add_executable(tightrope ${sources})
target_include_directories(tightrope PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(tightrope PRIVATE Tightrope::engine CLI11::CLI11 nlohmann_json::nlohmann_json)
target_precompile_headers(tightrope PRIVATE ${TIGHTROPE_COMMON_HEADERS} <nlohmann/json.hpp>)
# The command line only parses and prints, and CLI11 and JSON are slow to optimise.
target_compile_options(tightrope PRIVATE $<$<CONFIG:Release>:-O1>)
install(TARGETS tightrope)
