# What release 0.1 gave its users must keep working. tests/data holds its manual's samples, its examples and a
# save that it wrote. They are never edited: when one fails, the library is what must be mended.

set(data ${PROJECT_SOURCE_DIR}/tests/data)

# The list has a checksum too, so that a file cannot be changed or dropped together with its line.
add_test(NAME release_0.1_is_unedited
    COMMAND ${CMAKE_COMMAND} -D LIST=${data}/release-0.1.sha256
        -D LIST_SUM=1f7ef4d58ed5fdb9dabb20f9c9fbd8539ce4452d1fff78e9cdd4319bec9f22f4
        -P ${CMAKE_CURRENT_SOURCE_DIR}/unedited.cmake)

# Nobody may mend a warning in these programs, so warnings are not errors. The three exceptions are violations of
# C11, which older compilers let pass, and which mean that a declaration of the API has changed.
add_library(weft_frozen_flags INTERFACE)
target_compile_options(weft_frozen_flags INTERFACE -Wno-error -UNDEBUG -g0
    "$<$<COMPILE_LANGUAGE:C>:-Werror=implicit-function-declaration;-Werror=incompatible-pointer-types>"
    $<$<COMPILE_LANGUAGE:C>:-Werror=int-conversion>)

file(STRINGS ${data}/release-0.1.sha256 programs REGEX "\\.c(pp)?$")
list(TRANSFORM programs REPLACE "^[0-9a-f]+  " "")
foreach(source IN LISTS programs)
    get_filename_component(name ${source} NAME_WE)
    set(name release_0.1_${name})
    add_executable(${name} ${data}/${source})
    target_link_libraries(${name} PRIVATE weft::weft weft_frozen_flags)
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 60)
endforeach()

pkg_search_module(lua REQUIRED IMPORTED_TARGET lua5.4 lua-5.4 lua54 lua>=5.4)
target_link_libraries(release_0.1_example_lua_coroutines PRIVATE PkgConfig::lua)
