set(cases by_find_package by_pkg_config by_fetch_content exports_exactly_the_api
    warnings_are_errors_only_on_request)
find_program(WEFT_SHLIBDEPS dpkg-shlibdeps)
if(WEFT_SHLIBDEPS)
    list(APPEND cases as_a_deb)
endif()

string(STRIP "${CMAKE_C_COMPILER} ${CMAKE_C_COMPILER_ARG1}" compiler)
foreach(case IN LISTS cases)
    # This case builds the whole library again, so it runs only with `ctest -C Slow`.
    set(only "")
    if(case STREQUAL "by_fetch_content")
        set(only CONFIGURATIONS Slow)
    endif()
    add_test(NAME package_${case} ${only}
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check.sh ${case} ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
    # Installing writes a manifest into the build folder.
    set_tests_properties(package_${case} PROPERTIES TIMEOUT 600 RESOURCE_LOCK install_manifest SKIP_RETURN_CODE 77
        ENVIRONMENT "CC=${compiler};ABI=${WEFT_ABI};CMAKE_GENERATOR=${CMAKE_GENERATOR}")
endforeach()
