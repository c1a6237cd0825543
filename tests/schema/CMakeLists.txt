string(JOIN " " flags ${CMAKE_C_COMPILER_ARG1} ${CMAKE_C_FLAGS})
add_test(NAME an_incomplete_schema_does_not_compile
    COMMAND ${CMAKE_COMMAND} -D ROOT=${PROJECT_SOURCE_DIR} -D SCRATCH=${CMAKE_CURRENT_BINARY_DIR}/scratch
        -D CC=${CMAKE_C_COMPILER} "-DFLAGS=${flags}"
        "-DINCLUDES=$<TARGET_PROPERTY:weft_objects,INCLUDE_DIRECTORIES>"
        -P ${CMAKE_CURRENT_SOURCE_DIR}/incomplete.cmake)
set_tests_properties(an_incomplete_schema_does_not_compile PROPERTIES COST 10)
