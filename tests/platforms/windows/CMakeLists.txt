# The tests that only Windows has.

# The suites' own code compiles in half the time so. The library's is optimised as usual.
target_compile_options(weft_check INTERFACE -O1)

foreach(name files stacks)
    add_executable(test_windows_${name} test_${name}.c)
    target_link_libraries(test_windows_${name} PRIVATE weft_objects weft_test_support)
    add_test(NAME test_windows_${name} COMMAND test_windows_${name})
    set_tests_properties(test_windows_${name} PROPERTIES LABELS suite TIMEOUT 600)
endforeach()

foreach(kind static shared)
    add_executable(exceptions_${kind} exceptions.cpp)
    target_link_libraries(exceptions_${kind} PRIVATE weft::${kind} weft_warnings)
    add_test(NAME exceptions_${kind} COMMAND exceptions_${kind})
    set_tests_properties(exceptions_${kind} PROPERTIES PASS_REGULAR_EXPRESSION "last one terminated" TIMEOUT 120)
endforeach()

add_test(NAME msvc_uses_the_dll COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/msvc/check.sh
    ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR} ${Chipmunk_INCLUDE_DIR}/.. ${CMAKE_C_COMPILER})
set_tests_properties(msvc_uses_the_dll PROPERTIES TIMEOUT 600)
