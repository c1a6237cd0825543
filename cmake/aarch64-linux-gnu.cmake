# Cross-compiles for AArch64, and runs the tests under QEMU. `./run tests aarch64` unpacks the libraries.

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)

set(arm64_root $ENV{HOME}/.cache/weft/arm64/root)
if(NOT "$ENV{XDG_CACHE_HOME}" STREQUAL "")
    set(arm64_root $ENV{XDG_CACHE_HOME}/weft/arm64/root)
endif()
set(arm64_libraries ${arm64_root}/usr/lib/aarch64-linux-gnu)
set(CMAKE_FIND_ROOT_PATH ${arm64_root})
set(ENV{PKG_CONFIG_LIBDIR} ${arm64_libraries}/pkgconfig)
set(ENV{PKG_CONFIG_SYSROOT_DIR} ${arm64_root})
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L /usr/aarch64-linux-gnu -E LD_LIBRARY_PATH=${arm64_libraries})
