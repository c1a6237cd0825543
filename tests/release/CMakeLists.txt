# What a release gave its users must keep working. tests/data holds programs that were written for each release,
# and saves that it wrote. They are never edited: when one fails, the library is what must be mended.

set(data ${PROJECT_SOURCE_DIR}/tests/data)

# Nobody may mend a warning in these programs, so warnings are not errors. The three exceptions are violations of
# C11, which older compilers let pass, and which mean that a declaration of the API has changed.
add_library(weft_frozen_flags INTERFACE)
target_compile_options(weft_frozen_flags INTERFACE -Wno-error -UNDEBUG -g0
    "$<$<COMPILE_LANGUAGE:C>:-Werror=implicit-function-declaration;-Werror=incompatible-pointer-types>"
    $<$<COMPILE_LANGUAGE:C>:-Werror=int-conversion>)

# Checks the files in the release's list, and runs each program among them with any further arguments.
# The list has a checksum too, so that a file cannot be changed or dropped together with its line.
function(add_frozen_release release list_sum)
    set(list ${data}/release-${release}.sha256)
    add_test(NAME release_${release}_is_unedited
        COMMAND ${CMAKE_COMMAND} -D LIST=${list} -D LIST_SUM=${list_sum}
            -P ${CMAKE_CURRENT_SOURCE_DIR}/unedited.cmake)

    file(STRINGS ${list} programs REGEX "\\.c(pp)?$")
    list(TRANSFORM programs REPLACE "^[0-9a-f]+  " "")
    foreach(source IN LISTS programs)
        get_filename_component(name ${source} NAME_WE)
        set(name release_${release}_${name})
        add_executable(${name} ${data}/${source})
        target_link_libraries(${name} PRIVATE weft::weft weft_frozen_flags)
        add_test(NAME ${name} COMMAND ${name} ${ARGN})
        set_tests_properties(${name} PROPERTIES TIMEOUT 60)
    endforeach()
endfunction()

add_frozen_release(0.1 1f7ef4d58ed5fdb9dabb20f9c9fbd8539ce4452d1fff78e9cdd4319bec9f22f4)
pkg_search_module(lua REQUIRED IMPORTED_TARGET lua5.4 lua-5.4 lua54 lua>=5.4)
target_link_libraries(release_0.1_example_lua_coroutines PRIVATE PkgConfig::lua)

add_frozen_release(0.2 fecd8ebb104082e34ad3e0eaa117a07161aac3b911bd56e77c99a889e2d5e8c6 check ${data})
# A replay compares the bits of each argument, so the manual asks this of every game with resumable scripts.
target_compile_options(release_0.2_saved_game PRIVATE ${weft_exact_math_flags})
