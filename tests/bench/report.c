#include "report.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COLUMN_COUNT = 6, EXIT_GAVE_UP = 2 };

/* Negative: aligned to the left. */
static const int widths[COLUMN_COUNT] = {-46, 15, -18, 15, 15, -20};

static struct {
    bool has_heading;
    phrase last_label;
    char notes[16384];
    int goals, goals_met, wrong_answers;
} report;

phrase say(const char *format, ...) {
    phrase result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

phrase say_count(size_t count) {
    phrase tail = {""};
    for (; count >= 1000; count /= 1000)
        tail = say(",%03zu%s", count % 1000, tail.text);
    return say("%zu%s", count, tail.text);
}

/* To about three digits. */
static phrase say_number(double number) {
    if (number >= 99.95 && isfinite(number))
        return say_count((size_t)round(number));
    return say(number >= 9.995 ? "%.1f" : "%.2f", number);
}

phrase say_amount(unit kind, double amount) {
    static const char *const symbols[][4] = {[SECONDS] = {"ns", "µs", "ms", "s"},
                                             [BYTES] = {"B", "kB", "MB", "GB"},
                                             [METRES] = {"µm", "mm", "m", "km"}};
    static const double smallest[] = {[SECONDS] = 1e-9, [BYTES] = 1, [METRES] = 1e-6};
    if (kind == ITEMS)
        return say_count((size_t)amount);
    size_t scale = 0;
    double number = amount / smallest[kind];
    while (number >= 999.5 && scale < 3) {
        number /= 1000;
        scale++;
    }
    return say("%s %s", say_number(number).text, symbols[kind][scale]);
}

static void print_cells(const char *const cells[COLUMN_COUNT]) {
    for (int i = 0; i < COLUMN_COUNT; i++) {
        int width = abs(widths[i]);
        for (const char *byte = cells[i]; *byte; byte++)
            width += ((unsigned char)*byte & 0xc0U) == 0x80U; /* printf counts bytes, not characters. */
        printf("| %*s ", widths[i] < 0 ? -width : width, cells[i]);
    }
    puts("|");
    fflush(stdout);
}

static void print_row(phrase label, phrase weft, const char *other, phrase figure, phrase ratio,
                      phrase goal) {
    if (!report.has_heading) {
        print_cells((const char *[]){"Case", "Weft", "Against", "Its figure", "Ratio", "Goal"});
        print_cells((const char *[]){"---", "--:", "---", "--:", "--:", "---"});
        report.has_heading = true;
    }
    bool continues = strcmp(label.text, report.last_label.text) == 0;
    report.last_label = label;
    print_cells((const char *[]){continues ? "" : label.text, continues ? "" : weft.text, other, figure.text,
                                 ratio.text, goal.text});
}

static phrase judge(double goal, phrase wording, bool is_met) {
    if (goal < 0)
        return (phrase){""};
    report.goals++;
    report.goals_met += is_met;
    return say("%s: %s", wording.text, is_met ? "met" : "missed");
}

void report_table(const char *name, const char *subject) {
    printf("\n## %s: %s\n", name, subject);
    fflush(stdout);
}

void report_speed(phrase label, double seconds, const char *other, double other_seconds, double goal) {
    double ratio = other_seconds / seconds;
    print_row(label, say_amount(SECONDS, seconds), other, say_amount(SECONDS, other_seconds),
              say("%s× %s", say_number(fmax(ratio, 1 / ratio)).text, ratio >= 1 ? "faster" : "slower"),
              judge(goal, say("≥ %g×", goal), ratio >= goal));
}

void report_cost(phrase label, unit kind, double amount, const char *other, double other_amount,
                 double goal) {
    double ratio = amount / other_amount;
    print_row(label, say_amount(kind, amount), other, say_amount(kind, other_amount),
              say("%s× as much", say_number(ratio).text), judge(goal, say("≤ %g×", goal), ratio <= goal));
}

static phrase say_ending(ending end) {
    return say("%s, %s", say_amount(METRES, end.error).text, end.is_asleep ? "asleep" : "awake");
}

void report_ending(phrase label, ending own, const char *other, ending others, double goal) {
    const phrase blank = {""};
    if (!other) {
        print_row(label, say_ending(own), "", blank, blank, blank);
        return;
    }
    print_row(label, say_ending(own), other, say_ending(others),
              others.error > 0 ? say("%s× as much", say_number(own.error / others.error).text) : blank,
              judge(goal, say("≤ %g×", goal), own.error <= goal * others.error));
}

void report_amount(phrase label, unit kind, double amount, double goal) {
    print_row(label, say_amount(kind, amount), "", (phrase){""}, (phrase){""},
              judge(goal, say("≤ %s", say_amount(kind, fmax(goal, 0)).text), amount <= goal));
}

void report_note(const char *format, ...) {
    char line[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    size_t used = strlen(report.notes);
    snprintf(report.notes + used, sizeof report.notes - used, "    %s\n", line);
}

void report_table_end(void) {
    fputs(report.notes, stdout);
    report.notes[0] = '\0';
    report.last_label.text[0] = '\0';
    report.has_heading = false;
}

__attribute__((format(printf, 2, 0))) static void complain(const char *prefix, const char *format,
                                                           va_list arguments) {
    fflush(stdout);
    fprintf(stderr, "weft_bench: %s", prefix);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void check(bool is_right, const char *format, ...) {
    if (is_right)
        return;
    report.wrong_answers++;
    va_list arguments;
    va_start(arguments, format);
    complain("wrong answer: ", format, arguments);
    va_end(arguments);
}

void give_up(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    complain("", format, arguments);
    va_end(arguments);
    exit(EXIT_GAVE_UP);
}

bool report_summary(void) {
    printf("\nGoals met: %d of %d. Wrong answers: %d.\n", report.goals_met, report.goals,
           report.wrong_answers);
    return report.wrong_answers == 0;
}
