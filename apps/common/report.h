/* A command's result is one JSON object, printed as such or as text for people. */
#ifndef REPORT_H
#define REPORT_H

#include <farwood/base.h>

#include <cJSON.h>

void report_numbers(cJSON *report, const char *key, const double *values, int count);
void report_vector(cJSON *report, const char *key, fw_vec3 vector);

/*
 * Adds an id as 16 hexadecimal digits, since a JSON number would round it. With a NULL key,
 * `report` is an array.
 */
void report_id(cJSON *report, const char *key, uint64_t id);

bool report_print(const cJSON *report, bool json, fw_error *error);

/* A list that ends a report. It is printed entry by entry, so it is never held in memory. */
typedef struct report_list {
    cJSON *report;
    bool json, has_entries;
} report_list;

/* Prints the report so far. The list must get at least one entry. */
report_list report_list_begin(cJSON *report, const char *key, bool json);

/* Prints the entry and deletes it. False once standard output has failed. */
bool report_list_add(report_list *list, cJSON *entry);

/* Afterwards report_print() prints nothing more, and only tells whether all was written. */
void report_list_end(const report_list *list);

#endif
