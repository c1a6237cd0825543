# Tests of the project's own form: its includes, its run script, its headers and its manual.

add_test(NAME includes_follow_the_layout
    COMMAND ${CMAKE_COMMAND} -D ROOT=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/layout.cmake)
add_test(NAME tests_mirror_the_sources
    COMMAND ${CMAKE_COMMAND} -D ROOT=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/mirror.cmake)
add_test(NAME only_the_platform_folder_knows_the_system
    COMMAND ${CMAKE_COMMAND} -D ROOT=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/platform.cmake)
add_test(NAME a_journal_holds_every_call_of_a_script
    COMMAND ${CMAKE_COMMAND} -D ROOT=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/journaled.cmake)
add_test(NAME the_library_calls_no_inexact_maths
    COMMAND ${CMAKE_COMMAND} -D NM=${CMAKE_NM} "-DOBJECTS=$<TARGET_OBJECTS:weft_objects>"
        -P ${CMAKE_CURRENT_SOURCE_DIR}/exact_maths.cmake)

find_program(WEFT_NINJA ninja)
if(WEFT_NINJA)
    add_test(NAME run_honours_the_chosen_compiler
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/compilers.sh ${PROJECT_SOURCE_DIR}/run)
endif()

# Each public header compiles alone, and twice over, as C11 and as C++17.
file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/include/weft/*.h)
add_library(weft_lone_headers OBJECT)
target_link_libraries(weft_lone_headers PRIVATE weft_interface weft_warnings)
target_compile_options(weft_lone_headers PRIVATE $<$<COMPILE_LANGUAGE:C>:-U_GNU_SOURCE>)
foreach(header IN LISTS headers)
    foreach(language c cpp)
        file(CONFIGURE OUTPUT ${header}.${language} CONTENT "#include <${header}>\n#include <${header}>\n")
        target_sources(weft_lone_headers PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${header}.${language})
    endforeach()
endforeach()

# Each c or cpp block of a page is a whole program that exits 0. Its test is named for its page and place.
function(add_samples page)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
    get_filename_component(topic ${page} NAME_WE)
    file(READ ${page} rest)
    set(line 1)
    set(count 0)
    while(rest MATCHES "\n *```(c|cpp) *\n")
        set(language ${CMAKE_MATCH_1})
        string(FIND "${rest}" "${CMAKE_MATCH_0}" start)
        string(LENGTH "${CMAKE_MATCH_0}" fence_length)
        math(EXPR start "${start} + ${fence_length}")
        string(SUBSTRING "${rest}" 0 ${start} passed)
        string(SUBSTRING "${rest}" ${start} -1 rest)
        string(REGEX MATCHALL "\n" line_ends "${passed}")
        list(LENGTH line_ends lines)
        math(EXPR line "${line} + ${lines}")
        math(EXPR count "${count} + 1")
        string(FIND "${rest}" "```" length)
        string(SUBSTRING "${rest}" 0 ${length} code)

        set(name sample_${topic}_${count})
        file(CONFIGURE OUTPUT ${name}.${language} CONTENT "#line @line@ \"@page@\"\n@code@\n" @ONLY)
        add_executable(${name} ${CMAKE_CURRENT_BINARY_DIR}/${name}.${language})
        target_link_libraries(${name} PRIVATE weft::weft weft_sample_warnings)
        add_test(NAME ${name} COMMAND ${name})
        set_tests_properties(${name} PROPERTIES TIMEOUT 60)
    endwhile()
endfunction()

# Samples are compiled as a reader would: strict C11 or C++17, with the usual warnings.
add_library(weft_sample_warnings INTERFACE)
target_compile_options(weft_sample_warnings INTERFACE -Wall -Wextra -Wpedantic -Wno-unused-parameter
    -Wno-missing-field-initializers $<$<BOOL:${WEFT_WERROR}>:-Werror> -UNDEBUG)

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
list(FILTER pages EXCLUDE REGEX "/tutorial\\.md$") # Its blocks are parts of one program, which needs SDL2.
foreach(page IN LISTS pages)
    add_samples(${page})
endforeach()
if(WEFT_BUILD_DEMO)
    add_subdirectory(${PROJECT_SOURCE_DIR}/tests/tutorial ${PROJECT_BINARY_DIR}/tests/tutorial)
endif()
