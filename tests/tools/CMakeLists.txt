# Each tool must stay quiet on a correct game, and still catch a fault planted in a script.

function(watch_game tool fault report)
    add_test(NAME ${tool}_is_quiet_on_scripts COMMAND ${ARGN})
    set_tests_properties(${tool}_is_quiet_on_scripts PROPERTIES FAIL_REGULAR_EXPRESSION ".")
    add_test(NAME ${tool}_catches_a_planted_fault COMMAND ${ARGN} ${fault})
    set_tests_properties(${tool}_catches_a_planted_fault PROPERTIES PASS_REGULAR_EXPRESSION ${report})
    set_tests_properties(${tool}_is_quiet_on_scripts ${tool}_catches_a_planted_fault PROPERTIES TIMEOUT 120)
endfunction()

function(add_game name)
    add_executable(${name} game.c)
    target_link_libraries(${name} PRIVATE weft::weft weft_warnings)
    # UndefinedBehaviorSanitizer could report the overflow first.
    target_compile_options(${name} PRIVATE -g -fno-sanitize=object-size ${ARGN})
    target_link_options(${name} PRIVATE ${ARGN})
endfunction()

# In a plain build only the game is sanitized, as it would be with an installed library.
if(NOT WEFT_SANITIZE STREQUAL "thread")
    add_game(game_under_asan -fsanitize=address)
    foreach(fake_stack 0 1)
        watch_game(asan_with_fake_stack_${fake_stack} overflow "stack-buffer-overflow.*wait_at_depth"
            ${CMAKE_COMMAND} -E env ASAN_OPTIONS=detect_stack_use_after_return=${fake_stack}
            $<TARGET_FILE:game_under_asan>)
    endforeach()
endif()
if(NOT WEFT_SANITIZE STREQUAL "address")
    add_game(game_under_tsan -fsanitize=thread)
    watch_game(tsan race "data race.*grab_prize" $<TARGET_FILE:game_under_tsan>)
endif()

find_program(WEFT_VALGRIND valgrind)
if(WEFT_VALGRIND AND NOT WEFT_SANITIZE)
    add_game(game_under_valgrind)
    # Valgrind 3.19, which Debian 12 has, gives up on a program with Clang's DWARF 5 in it.
    foreach(target game_under_valgrind weft_objects)
        target_compile_options(${target} PRIVATE $<$<C_COMPILER_ID:Clang>:-fdebug-default-version=4>)
    endforeach()
    watch_game(valgrind uninitialized "uninitialised value.*wait_at_depth"
        ${WEFT_VALGRIND} --quiet --leak-check=full $<TARGET_FILE:game_under_valgrind>)
endif()
