pkg_check_modules(demo_libraries REQUIRED IMPORTED_TARGET sdl2>=2.0.18 SDL2_image SDL2_ttf>=2.0.18 popt)
pkg_check_modules(enet REQUIRED IMPORTED_TARGET libenet)

set(font_folders /usr/share/fonts /usr/local/share/fonts)
set(font_suffixes truetype/dejavu dejavu dejavu-sans-fonts TTF)
find_file(WEFT_DEMO_FONT DejaVuSans.ttf PATHS ${font_folders} PATH_SUFFIXES ${font_suffixes} REQUIRED
    DOC "The demo's font (Debian: fonts-dejavu-core)")
find_file(WEFT_DEMO_BOLD_FONT DejaVuSans-Bold.ttf PATHS ${font_folders} PATH_SUFFIXES ${font_suffixes} REQUIRED
    DOC "The demo's bold font (Debian: fonts-dejavu-core)")

# The networked game needs no window, so tests can link it too.
file(GLOB arena_sources CONFIGURE_DEPENDS arena/*.c)
add_library(weft_arena STATIC ${arena_sources})
target_include_directories(weft_arena PUBLIC .)
target_link_libraries(weft_arena PUBLIC weft_scenes PkgConfig::enet PRIVATE weft_warnings)

file(GLOB demo_sources CONFIGURE_DEPENDS *.c scenes/*.c)
add_executable(weft_demo ${demo_sources})
target_compile_definitions(weft_demo PRIVATE
    DEMO_FONT="${WEFT_DEMO_FONT}" DEMO_BOLD_FONT="${WEFT_DEMO_BOLD_FONT}")
target_link_libraries(weft_demo PRIVATE weft_arena weft_scenes weft::weft PkgConfig::demo_libraries weft_warnings)

if(WEFT_BUILD_TESTS)
    add_subdirectory(${PROJECT_SOURCE_DIR}/tests/demo ${PROJECT_BINARY_DIR}/tests/demo)
endif()
