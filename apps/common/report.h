/* A command's result is one JSON object, printed as such or as text for people. */
#ifndef REPORT_H
#define REPORT_H

#include <farwood/base.h>

#include <cJSON.h>

void report_numbers(cJSON *report, const char *key, const double *values, int count);
void report_vector(cJSON *report, const char *key, fw_vec3 vector);

/* As 16 hexadecimal digits, which a double would round. With no key, `report` is an array. */
void report_id(cJSON *report, const char *key, uint64_t id);

bool report_print(const cJSON *report, bool json, fw_error *error);

#endif
