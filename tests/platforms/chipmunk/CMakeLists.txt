# A game that builds Chipmunk itself, by the manual's recipe. Set chipmunk_SOURCE_DIR and weft_SOURCE_DIR.
cmake_minimum_required(VERSION 3.21)
project(game C)

file(GLOB sources ${chipmunk_SOURCE_DIR}/src/*.c)
list(FILTER sources EXCLUDE REGEX "cpHastySpace")
add_library(chipmunk_static STATIC ${sources})
target_compile_options(chipmunk_static PRIVATE -fno-pic)

add_library(Chipmunk::Chipmunk ALIAS chipmunk_static)
target_include_directories(chipmunk_static SYSTEM INTERFACE ${chipmunk_SOURCE_DIR}/include)
target_include_directories(chipmunk_static PRIVATE ${chipmunk_SOURCE_DIR}/include)
add_subdirectory(${weft_SOURCE_DIR} weft)

add_executable(game game.c)
target_link_options(game PRIVATE -no-pie)
target_link_libraries(game PRIVATE weft::weft)
