pkg_check_modules(popt REQUIRED IMPORTED_TARGET popt)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(weft_stress ${sources})
target_link_libraries(weft_stress PRIVATE weft_objects weft_test_support PkgConfig::popt)
# threads.c makes the creation of a thread fail.
target_link_options(weft_stress PRIVATE LINKER:--wrap=pthread_create)

add_test(NAME stress_options COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/options.sh $<TARGET_FILE:weft_stress>)
add_test(NAME stress COMMAND weft_stress --seconds 10)
set_tests_properties(stress PROPERTIES TIMEOUT 900 COST 10)
