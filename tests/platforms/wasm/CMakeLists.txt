# The tests under Emscripten. Without WEFT_BUILD_TESTS there are only the golden hashes and the snapshots.

set(tests ${PROJECT_SOURCE_DIR}/tests)
set(node_program -sENVIRONMENT=node -sNODERAWFS -sEXIT_RUNTIME)

target_link_options(weft_golden PRIVATE ${node_program})
if(NOT WEFT_BUILD_TESTS)
    set_target_properties(weft_golden PROPERTIES EXCLUDE_FROM_ALL OFF)
    add_test(NAME golden_hashes COMMAND weft_golden)
endif()

include(${tests}/journal/peer.cmake)
target_link_options(weft_peer PRIVATE ${node_program})
function(add_exchange name sender joiner)
    foreach(seed RANGE 1 3)
        add_test(NAME ${name}_sends_${seed} COMMAND ${sender} send ${seed} ${name}-${seed})
        add_test(NAME ${name}_is_joined_${seed} COMMAND ${joiner} join ${name}-${seed})
        set_tests_properties(${name}_sends_${seed} PROPERTIES FIXTURES_SETUP ${name}_${seed})
        set_tests_properties(${name}_is_joined_${seed} PROPERTIES FIXTURES_REQUIRED ${name}_${seed})
    endforeach()
endfunction()
add_exchange(wasm_peer weft_peer ${WEFT_NATIVE_PEER})
add_exchange(native_peer ${WEFT_NATIVE_PEER} weft_peer)

add_test(NAME only_weft_names_leave_the_library
    COMMAND ${CMAKE_COMMAND} -D NM=${CMAKE_NM} -D LIBRARY=$<TARGET_FILE:weft_static>
        -P ${CMAKE_CURRENT_SOURCE_DIR}/names.cmake)

add_executable(weft_speed EXCLUDE_FROM_ALL speed.c)
target_link_libraries(weft_speed PRIVATE weft::weft weft_warnings)
target_link_options(weft_speed PRIVATE ${node_program})

if(WEFT_BUILD_TESTS)
    include(suites.cmake)
endif()

get_property(names DIRECTORY PROPERTY TESTS)
set_tests_properties(${names} PROPERTIES TIMEOUT 600)
