# Each example is a whole program on the public API. It exits 0 only if it saw what it expected.

pkg_search_module(lua REQUIRED IMPORTED_TARGET lua5.4 lua-5.4 lua54 lua>=5.4)

file(GLOB examples CONFIGURE_DEPENDS *.c *.cpp)
foreach(source IN LISTS examples)
    get_filename_component(name ${source} NAME_WE)
    add_executable(example_${name} ${source})
    target_link_libraries(example_${name} PRIVATE weft::weft weft_warnings)
    add_test(NAME example_${name} COMMAND example_${name})
    set_tests_properties(example_${name} PROPERTIES TIMEOUT 60)
endforeach()
target_link_libraries(example_lua_coroutines PRIVATE PkgConfig::lua)
