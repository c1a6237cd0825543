# Follows docs/tutorial.md as a reader does, and plays the game of each step.
#
# - "## N. " starts a step.
# - The first c block is the program. Each later one goes above the /* MARK */ that ends the sentence before it.
# - "<!-- keys: ... -->" is one run, with those keys (see keys.c). It must print the text block that follows at once,
#   or nothing if none does.

set(page ${PROJECT_SOURCE_DIR}/docs/tutorial.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
file(READ ${page} rest)

pkg_check_modules(sdl2 REQUIRED IMPORTED_TARGET sdl2>=2.0.18)
add_library(weft_tutorial_keys OBJECT keys.c)
target_link_libraries(weft_tutorial_keys PUBLIC PkgConfig::sdl2 weft_sample_warnings)

set(program "")
while(rest MATCHES "\n## ([0-9]+)\\. |(`(/\\* [A-Z ]+ \\*/)`[^`]*:\n)?\n```c\n|\n<!-- keys: ([^\n]*) -->\n(```text\n)?")
    set(found "${CMAKE_MATCH_0}")
    set(step "${CMAKE_MATCH_1}")
    set(mark "${CMAKE_MATCH_3}")
    set(keys "${CMAKE_MATCH_4}")
    string(FIND "${rest}" "${found}" start)
    string(LENGTH "${found}" length)
    math(EXPR start "${start} + ${length}")
    string(SUBSTRING "${rest}" ${start} -1 rest)
    set(block "")
    if(found MATCHES "```")
        string(FIND "${rest}" "```" length)
        string(SUBSTRING "${rest}" 0 ${length} block)
    endif()

    if(step)
        set(name tutorial_${step})
        add_executable(${name} ${CMAKE_CURRENT_BINARY_DIR}/${name}.c)
        target_compile_definitions(${name} PRIVATE SDL_Delay=end_frame)
        target_link_libraries(${name} PRIVATE weft::weft weft_tutorial_keys)
        add_test(NAME ${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/play.sh $<TARGET_FILE:${name}>
            ${CMAKE_CURRENT_BINARY_DIR}/${name}.runs)
        set_tests_properties(${name} PROPERTIES LABELS demo TIMEOUT 60)
        set(transcript "")
    elseif(keys)
        # A step that the page never runs has no source, and so stops the build.
        file(CONFIGURE OUTPUT ${name}.c CONTENT "@program@" @ONLY)
        string(APPEND transcript "keys: ${keys}\n${block}")
        file(CONFIGURE OUTPUT ${name}.runs CONTENT "@transcript@" @ONLY)
    elseif(program STREQUAL "")
        set(program "${block}")
    else()
        string(REPLACE "*" "\\*" pattern "${mark}")
        if(NOT mark OR NOT program MATCHES "\n( *${pattern})")
            message(FATAL_ERROR "${page} names no mark of the program for this block:\n${block}")
        endif()
        string(REPLACE "${CMAKE_MATCH_1}" "${block}${CMAKE_MATCH_1}" program "${program}")
    endif()
endwhile()
