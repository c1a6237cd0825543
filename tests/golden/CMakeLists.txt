# The golden hashes. They need neither Check nor pkg-config, so these targets exist without WEFT_BUILD_TESTS too.

file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(weft_golden_scenes OBJECT EXCLUDE_FROM_ALL ${sources})
target_link_libraries(weft_golden_scenes PUBLIC weft_interface weft_warnings)

# This one reaches inside, to choose each SIMD level and fiber back end.
add_executable(weft_golden EXCLUDE_FROM_ALL main.c)
target_compile_definitions(weft_golden PRIVATE GOLDEN_TUNED)
target_link_libraries(weft_golden PRIVATE weft_golden_scenes weft_objects)

# These use the libraries as a game does.
foreach(kind static shared)
    if(TARGET weft_${kind})
        add_executable(weft_golden_${kind} EXCLUDE_FROM_ALL main.c)
        target_link_libraries(weft_golden_${kind} PRIVATE weft_golden_scenes weft_${kind})
    endif()
endforeach()

set(unfused ${CMAKE_COMMAND} -D OBJDUMP=${CMAKE_OBJDUMP}
    "-DOBJECTS=$<JOIN:$<TARGET_OBJECTS:weft_objects>,|>|$<JOIN:$<TARGET_OBJECTS:weft_golden_scenes>,|>"
    -P ${CMAKE_CURRENT_SOURCE_DIR}/unfused.cmake)
add_custom_target(weft_check_unfused COMMAND ${unfused} VERBATIM)
add_dependencies(weft_check_unfused weft_objects weft_golden_scenes)

if(WEFT_BUILD_TESTS)
    set_target_properties(weft_golden PROPERTIES EXCLUDE_FROM_ALL OFF)
    add_test(NAME golden_hashes COMMAND weft_golden)
    set_tests_properties(golden_hashes PROPERTIES TIMEOUT 600)
    if(NOT EMSCRIPTEN AND NOT WEFT_SANITIZE)
        add_test(NAME no_multiply_is_fused_with_an_add COMMAND ${unfused})
    endif()
endif()
