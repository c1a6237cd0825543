/* weft_seeds NAME FOLDER writes the first inputs of a fuzzer. */
#include "fuzzer.h"
#include "saving/framing.h"
#include "support/forgery.h"
#include "support/showcase.h"

#include <unistd.h>

static void write_seed(const void *bytes, size_t size) {
    static int count;
    char name[32];
    (void)snprintf(name, sizeof name, "seed-%d", count++);
    FILE *file = fopen(name, "wb");
    stop_on(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0 ? NULL : "cannot write a seed");
}

static void write_maps(void) {
    static const char plain[] = "type octile\nheight 2\nwidth 4\nmap\n.G@O\nTSW.\n";
    static const char windows[] = "\xEF\xBB\xBFType octile \r\nwidth 1\r\nheight 1\r\n\r\nmap\r\n@";
    write_seed(plain, strlen(plain));
    write_seed(windows, strlen(windows));
    for (size_t big_endian = 0; big_endian <= 1; big_endian++) {
        unsigned char wide[2 * sizeof plain] = {0};
        wide[big_endian] = 0xff;
        wide[!big_endian] = 0xfe;
        for (size_t i = 0; plain[i]; i++)
            wide[2 + 2 * i + big_endian] = (unsigned char)plain[i];
        write_seed(wide, sizeof wide);
    }
}

/* The byte before the contents is made into the one that chooses the version. */
static void write_save(save s, unsigned format) {
    stop_on(s.bytes ? NULL : "cannot make a save");
    s.bytes[FRAMING_HEAD - 1] = (unsigned char)(format - 1);
    write_seed(s.bytes + FRAMING_HEAD - 1, s.size - FRAMING_HEAD - FRAMING_TAIL + 1);
    free(s.bytes);
}

static save read_save(const char *path) {
    enum { MOST_BYTES = 1 << 16 };
    FILE *file = fopen(path, "rb");
    save s = {malloc(MOST_BYTES), 0};
    stop_on(file && s.bytes ? NULL : "cannot read a save");
    s.size = fread(s.bytes, 1, MOST_BYTES, file);
    stop_on(feof(file) && fclose(file) == 0 ? NULL : "cannot read a save to its end");
    return s;
}

static void write_saves(void) {
    for (showcase_part part = 0; part < SHOWCASE_PARTS; part++)
        write_save(showcase_save(1U << part), SAVE_VERSION);
    write_save(read_save(WEFT_SOURCE_DIR "/tests/data/version-1.weft"), 1);
}

static void write_snapshots(void) {
    for (uint64_t seed = 0; seed < 200; seed++) {
        save s = small_snapshot(seed);
        if (s.bytes)
            write_seed(s.bytes + FRAMING_HEAD, s.size - FRAMING_HEAD - FRAMING_TAIL);
        free(s.bytes);
    }
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*write)(void);
    } fuzzers[] = {{"map", write_maps}, {"save", write_saves}, {"snapshot", write_snapshots}};
    for (size_t i = 0; argc == 3 && i < sizeof fuzzers / sizeof *fuzzers; i++) {
        if (strcmp(argv[1], fuzzers[i].name) == 0 && chdir(argv[2]) == 0) {
            fuzzers[i].write();
            return EXIT_SUCCESS;
        }
    }
    (void)fputs("Usage: weft_seeds map|save|snapshot FOLDER\n", stderr);
    return EXIT_FAILURE;
}
