// For Emscripten's --js-library. Asyncify replaces the imports of portable_wasm.c with code of its own, but
// Emscripten looks for their names before that, and would call them undefined. Nothing calls these.
addToLibrary({ start_unwind() {}, stop_unwind() {}, start_rewind() {}, stop_rewind() {} });
