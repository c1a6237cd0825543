/* Prints figures as the rows of a Markdown table, which publish.sh copies into the manual. */
#ifndef WEFT_BENCH_REPORT_H
#define WEFT_BENCH_REPORT_H

#include <stdbool.h>
#include <stddef.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define NO_GOAL (-1.0)

typedef enum unit { SECONDS, BYTES, METRES, ITEMS } unit;

/* Text by value, so that a call can be an argument. */
typedef struct phrase {
    char text[96];
} phrase;

PRINTF_LIKE(1) phrase say(const char *format, ...);
/* As in 100,000. */
phrase say_count(size_t count);
/* As in 1.25 ms. */
phrase say_amount(unit kind, double amount);

void report_table(const char *name, const char *subject);
/* `goal` is the least by which Weft should be faster. Rows in a run with one label show Weft's figure once.
 */
void report_speed(phrase label, double seconds, const char *other, double other_seconds, double goal);
/* `goal` is the most that `amount` should be, as a multiple of the other. */
void report_cost(phrase label, unit kind, double amount, const char *other, double other_amount, double goal);
/* An error in metres, and whether the scene ended asleep. */
typedef struct ending {
    double error;
    bool is_asleep;
} ending;

/* As report_cost(). Without `other`, the row has Weft's ending alone, and no goal. */
void report_ending(phrase label, ending own, const char *other, ending others, double goal);
/* `goal` is the most that `amount` should be. */
void report_amount(phrase label, unit kind, double amount, double goal);
/* A line for whoever tunes. It follows the table, and is not published. */
PRINTF_LIKE(1) void report_note(const char *format, ...);
void report_table_end(void);

/* A wrong answer is printed, and fails the run when it ends. */
PRINTF_LIKE(2) void check(bool is_right, const char *format, ...);
/* Ends the program: nothing can be measured. */
PRINTF_LIKE(1) __attribute__((noreturn)) void give_up(const char *format, ...);
/* Prints the totals. Returns whether every answer was right; a missed goal is no failure. */
bool report_summary(void);

#endif
