# The suites, the overflow of a stack, and the example page.

set(node ${CMAKE_CROSSCOMPILING_EMULATOR})

file(GLOB sources CONFIGURE_DEPENDS ${tests}/*/test_*.c)
list(FILTER sources EXCLUDE REGEX "/demo/[^/]*$")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS left_out.txt)
file(STRINGS left_out.txt left_out REGEX "^[a-z_0-9]+:")
list(TRANSFORM left_out REPLACE ":.*" "")

add_executable(weft_suites suites.c)
foreach(source IN LISTS sources)
    get_filename_component(name ${source} NAME_WE)
    if(NOT name IN_LIST left_out)
        target_sources(weft_suites PRIVATE ${source})
        set_source_files_properties(${source} PROPERTIES COMPILE_DEFINITIONS test_suite=suite_${name})
        string(APPEND table "SUITE(${name})\n")
        add_test(NAME ${name} COMMAND ${node} ${CMAKE_CURRENT_SOURCE_DIR}/suite.mjs $<TARGET_FILE:weft_suites> ${name})
    endif()
endforeach()
file(CONFIGURE OUTPUT suites.inc CONTENT "${table}")
target_include_directories(weft_suites PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(weft_suites PRIVATE WEFT_ABI=${WEFT_ABI})
target_link_libraries(weft_suites PRIVATE weft_objects weft_test_support)
target_link_options(weft_suites PRIVATE ${node_program} LINKER:--wrap=_tcase_add_test --profiling-funcs
    -sMODULARIZE -sINVOKE_RUN=0 -sEXPORTED_RUNTIME_METHODS=callMain -sSTACK_SIZE=8MB)

# One program is as a release has it. The other is not optimised, and has Emscripten's checks of the stack.
set(fiber_sources fiber/fiber.c fiber/portable_wasm.c fiber/tools.c platform/os_wasm.c platform/stacks_wasm.c
    platform/valgrind.c)
list(TRANSFORM fiber_sources PREPEND ${PROJECT_SOURCE_DIR}/src/)
foreach(kind plain checked)
    add_executable(overflow_${kind} overflow.c ${fiber_sources})
    target_include_directories(overflow_${kind} PRIVATE ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(overflow_${kind} PRIVATE weft_interface weft_warnings)
    target_link_options(overflow_${kind} PRIVATE ${node_program})
endforeach()
target_compile_options(overflow_checked PRIVATE -O0)
target_link_options(overflow_checked PRIVATE -O0 -sSTACK_OVERFLOW_CHECK=2)

function(add_overflow_tests kind expected)
    foreach(way IN LISTS ARGN)
        add_test(NAME a_${kind}_stack_${way} COMMAND overflow_${kind} ${way})
        set_tests_properties(a_${kind}_stack_${way} PROPERTIES PASS_REGULAR_EXPRESSION ${expected})
    endforeach()
endfunction()
add_overflow_tests(plain "^The fiber ended with 159\\." fits)
add_overflow_tests(checked "^The fiber ended with 159\\." fits)
add_overflow_tests(plain "^weft: a script has overflowed its stack.*RuntimeError" returns waits unwinds)
add_overflow_tests(checked "^Aborted\\(stack overflow" returns waits leaps)

add_subdirectory(${PROJECT_SOURCE_DIR}/demo/web ${PROJECT_BINARY_DIR}/web)
find_program(WEFT_CHROMIUM chromium REQUIRED)
add_test(NAME the_example_page_rewinds
    COMMAND ${node} ${CMAKE_CURRENT_SOURCE_DIR}/page.mjs ${WEFT_CHROMIUM} ${PROJECT_BINARY_DIR}/web)
