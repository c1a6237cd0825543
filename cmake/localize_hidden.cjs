// Does to a WebAssembly object what `objcopy --localize-hidden` does to an ELF one, which llvm-objcopy cannot.
// The symbol table is in the section "linking", as WebAssembly's tool conventions describe it.
const fs = require("node:fs");

const HEADER_SIZE = 8, CUSTOM_SECTION = 0, SYMBOL_TABLE = 8;
const DATA_SYMBOL = 1, SECTION_SYMBOL = 3;
const WEAK = 0x1, LOCAL = 0x2, HIDDEN = 0x4, UNDEFINED = 0x10, EXPORTED = 0x20, EXPLICIT_NAME = 0x40;

const path = process.argv[2];
const bytes = fs.readFileSync(path);
let at = HEADER_SIZE;

function readNumber() {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
        value += (bytes[at] & 127) * scale;
        if (!(bytes[at++] & 128))
            return value;
    }
}

function readName() {
    const length = readNumber();
    return bytes.toString("utf8", at, (at += length));
}

// Sections and subsections are both a kind, a size and contents. Stops within the first that is wanted.
function enter(isWanted) {
    while (at < bytes.length) {
        const kind = bytes[at++], size = readNumber(), end = at + size;
        if (isWanted(kind))
            return;
        at = end;
    }
    throw new Error(`${path} has no symbol table`);
}

enter((kind) => kind === CUSTOM_SECTION && readName() === "linking");
readNumber(); // The version.
enter((kind) => kind === SYMBOL_TABLE);
for (let count = readNumber(); count > 0; count--) {
    const kind = bytes[at++], flagsAt = at, flags = readNumber(), defined = !(flags & UNDEFINED);
    let name = "";
    if (kind === DATA_SYMBOL) {
        name = readName();
        for (let i = 0; defined && i < 3; i++)
            readNumber(); // Its segment, offset and size.
    } else {
        readNumber(); // Its index.
        if (kind !== SECTION_SYMBOL && (defined || flags & EXPLICIT_NAME))
            name = readName();
    }
    // Emscripten finds the code of an EM_JS function by an exported name.
    if (defined && (flags & (WEAK | HIDDEN)) === HIDDEN && !name.startsWith("__em_js__"))
        bytes[flagsAt] = (bytes[flagsAt] | LOCAL) & ~EXPORTED;
}
fs.writeFileSync(path, bytes);
