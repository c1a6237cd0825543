# Fails if the archive defines a global name that a game might define too.
execute_process(COMMAND ${NM} --extern-only --defined-only ${LIBRARY} OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " [A-Z] [^\n]+" names "${symbols}")
if(NOT names MATCHES " weft_step")
    message(FATAL_ERROR "${LIBRARY} does not define weft_step")
endif()
# Emscripten finds a JavaScript function by such a name.
list(FILTER names EXCLUDE REGEX "^ . (__em_js__)?weft_")
if(names)
    message(FATAL_ERROR "${LIBRARY} defines: ${names}")
endif()
