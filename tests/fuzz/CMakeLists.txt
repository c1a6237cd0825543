# `./run fuzz` links these with libFuzzer. Any other build only compiles them, so that they do not go stale.
option(WEFT_FUZZ "Link the fuzzers; needs Clang, and -fsanitize=fuzzer-no-link in CMAKE_C_FLAGS" OFF)

file(GLOB fuzzers CONFIGURE_DEPENDS fuzz_*.c)
foreach(source IN LISTS fuzzers)
    get_filename_component(name ${source} NAME_WE)
    if(WEFT_FUZZ)
        add_executable(${name} ${source})
        target_link_options(${name} PRIVATE -fsanitize=fuzzer)
    else()
        add_library(${name} OBJECT ${source})
    endif()
    target_link_libraries(${name} PRIVATE weft_objects weft_test_support)
endforeach()

add_executable(weft_seeds seeds.c)
target_link_libraries(weft_seeds PRIVATE weft_objects weft_test_support)
