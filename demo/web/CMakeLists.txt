# The example page. Serve this folder of the build over HTTP.
add_executable(guards guards.c)
target_link_libraries(guards PRIVATE weft::weft weft_warnings)
target_link_options(guards PRIVATE -sENVIRONMENT=web)
configure_file(index.html index.html COPYONLY)
