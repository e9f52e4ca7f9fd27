find_package(Qt6 6.4 REQUIRED COMPONENTS Test)
set(CMAKE_AUTOMOC ON)

tightrope_sources(sources support)
list(FILTER sources EXCLUDE REGEX "support/(locations|main)\\.cpp$")
add_library(test-support STATIC ${sources})
tightrope_join_folders(test-support)
target_include_directories(test-support PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(test-support PUBLIC Tightrope::engine Qt6::Test nlohmann_json::nlohmann_json)
# The tests spend their time in the engine, and compile a third faster with little optimisation.
target_compile_options(test-support PUBLIC $<$<CONFIG:Release>:-Og>)

# Apart, so that only this file's object depends on where the checkout is.
add_library(test-locations STATIC support/locations.cpp)
target_include_directories(test-locations PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(test-locations PRIVATE
    TIGHTROPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" TIGHTROPE_BINARY_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(test-support PUBLIC test-locations)

# One program for each folder, and one ctest entry for each *_test.cpp in it.
function(tightrope_tests folder)
    tightrope_sources(sources ${folder})
    add_executable(${folder}-tests ${sources})
    tightrope_join_folders(${folder}-tests)
    target_sources(${folder}-tests PRIVATE support/main.cpp)
    target_link_libraries(${folder}-tests PRIVATE test-support)
    if(folder STREQUAL cli)
        target_precompile_headers(cli-tests REUSE_FROM engine-tests)
    else()
        target_precompile_headers(${folder}-tests PRIVATE ${TIGHTROPE_COMMON_HEADERS} <QTest>)
    endif()
    add_dependencies(${folder}-tests tightrope)
    list(FILTER sources INCLUDE REGEX "_test\\.cpp$")
    foreach(source ${sources})
        get_filename_component(name ${source} NAME_WE)
        add_test(NAME ${folder}/${name} COMMAND ${folder}-tests ${name})
        set_tests_properties(${folder}/${name} PROPERTIES
            ENVIRONMENT "QT_QPA_PLATFORM=offscreen;QTEST_FUNCTION_TIMEOUT=1500000" TIMEOUT 1500)
        # A file of tests on reference data shows as skipped in ctest's summary without it.
        if(name MATCHES reference AND NOT EXISTS ${PROJECT_SOURCE_DIR}/../shared/models)
            set_tests_properties(${folder}/${name} PROPERTIES SKIP_REGULAR_EXPRESSION "SKIP  ")
        endif()
    endforeach()
endfunction()

tightrope_tests(engine)
tightrope_tests(cli)
string(COMPARE NOTEQUAL "${TIGHTROPE_SANITIZERS}" "" sanitized)
# They share a precompiled header, so their definitions must agree.
foreach(program engine-tests cli-tests)
    target_compile_definitions(${program} PRIVATE TIGHTROPE_SANITIZED=${sanitized})
endforeach()
if(TARGET tightrope-ui)
    tightrope_tests(ui)
    target_link_libraries(ui-tests PRIVATE tightrope-ui)
    add_dependencies(ui-tests tightrope-gui)
endif()

if(NOT TIGHTROPE_SANITIZERS)
    add_test(NAME package/install_test
             COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/install_test.sh ${PROJECT_BINARY_DIR}
                     -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER})
endif()

if(TARGET tightrope-python AND NOT TIGHTROPE_SANITIZERS)
    file(GLOB sources CONFIGURE_DEPENDS python/test_*.py)
    foreach(source ${sources})
        get_filename_component(name ${source} NAME_WE)
        add_test(NAME python/${name}
                 COMMAND ${python_interpreter} -B -m pytest -q -rs -p no:cacheprovider ${source})
        set_tests_properties(python/${name} PROPERTIES
            ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python TIMEOUT 1500)
    endforeach()
endif()

add_subdirectory(benchmarks EXCLUDE_FROM_ALL)
