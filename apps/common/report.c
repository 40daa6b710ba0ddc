#include "common/report.h"

#include "common/errors.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

void report_numbers(cJSON *report, const char *key, const double *values, int count)
{
    cJSON_AddItemToObject(report, key, cJSON_CreateDoubleArray(values, count));
}

void report_vector(cJSON *report, const char *key, fw_vec3 vector)
{
    /* Adding 0 turns -0 into 0. */
    report_numbers(report, key, (double[]){vector.x + 0.0, vector.y + 0.0, vector.z + 0.0}, 3);
}

void report_id(cJSON *report, const char *key, uint64_t id)
{
    char text[24];
    (void)snprintf(text, sizeof text, "%016llx", (unsigned long long)id);
    if (key)
        cJSON_AddStringToObject(report, key, text);
    else
        cJSON_AddItemToArray(report, cJSON_CreateString(text));
}

static void print_inline(const cJSON *item)
{
    if (cJSON_IsNumber(item))
        printf("%.10g", item->valuedouble);
    else if (cJSON_IsBool(item))
        printf("%s", cJSON_IsTrue(item) ? "yes" : "no");
    else if (!item->child)
        printf("%s", item->valuestring ? item->valuestring : "none");
    for (const cJSON *part = item->child; part; part = part->next) {
        if (part->string)
            printf("%s ", part->string);
        print_inline(part);
        printf("%s", part->next ? ", " : "");
    }
}

/* An object gets a line for each member, and so does a list of objects or of lists. */
static void print_lines(const cJSON *parent, int indent)
{
    for (const cJSON *item = parent->child; item; item = item->next) {
        printf("%*s", indent, "");
        if (item->string &&
            (cJSON_IsObject(item) || cJSON_IsObject(item->child) || cJSON_IsArray(item->child))) {
            printf("%s:\n", item->string);
            print_lines(item, indent + 2);
            continue;
        }
        if (item->string)
            printf("%s: ", item->string);
        print_inline(item);
        putchar('\n');
    }
}

/* The programs exit when cJSON runs out of memory, so it always gives a text. */
static void print_json(const cJSON *item)
{
    char *text = cJSON_PrintUnformatted(item);
    (void)fputs(text, stdout);
    cJSON_free(text);
}

report_list report_list_begin(cJSON *report, const char *key, bool json)
{
    if (json) {
        putchar('{');
        for (const cJSON *item = report->child; item; item = item->next) {
            printf("\"%s\":", item->string);
            print_json(item);
            putchar(',');
        }
        printf("\"%s\":[", key);
    } else {
        print_lines(report, 0);
        printf("%s:\n", key);
    }
    return (report_list){report, json, false};
}

bool report_list_add(report_list *list, cJSON *entry)
{
    if (list->json) {
        if (list->has_entries)
            putchar(',');
        print_json(entry);
    } else {
        printf("  ");
        print_inline(entry);
        putchar('\n');
    }
    list->has_entries = true;
    cJSON_Delete(entry);
    return !ferror(stdout);
}

void report_list_end(const report_list *list)
{
    if (list->json)
        puts("]}");
    list->report->type = cJSON_Invalid;
}

static bool flush(fw_error *error)
{
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           REFUSE(error, "cannot write to standard output: %s", strerror(errno));
}

bool report_print(const cJSON *report, bool json, fw_error *error)
{
    if (cJSON_IsInvalid(report)) /* It ended in a list, and is printed already. */
        return flush(error);
    if (json) {
        char *text = cJSON_PrintUnformatted(report);
        if (!text)
            return REFUSE(error, "out of memory for the result");
        puts(text);
        cJSON_free(text);
    } else {
        print_lines(report, 0);
    }
    return flush(error);
}
