# Renames what ARCHIVE defines, except the API, so that no name of a game's can clash with it.
cmake_minimum_required(VERSION 3.21)

execute_process(COMMAND ${NM} --extern-only --defined-only --format=just-symbols ${ARCHIVE}
    OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^\r\n]+" names "${listing}")
# The compiler's own names start with a dot or an underscore.
list(FILTER names INCLUDE REGEX "^[A-Za-z][A-Za-z0-9_]*$")
list(FILTER names EXCLUDE REGEX "^weft_")
list(REMOVE_DUPLICATES names)
list(TRANSFORM names REPLACE "^.+$" "\\0 weft.\\0\n")
file(WRITE ${ARCHIVE}.names ${names})
execute_process(COMMAND ${OBJCOPY} --redefine-syms=${ARCHIVE}.names ${ARCHIVE} COMMAND_ERROR_IS_FATAL ANY)
file(REMOVE ${ARCHIVE}.names)
