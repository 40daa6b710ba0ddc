/* The reports of many scenes as one table, with a row for each baseline of each case. */
#include "bench.h"

#include <stdio.h>
#include <string.h>

/* The time that a scene's speed-up is worked out from. */
static double time_of(const char *scene, const cJSON *results, const char *name)
{
    const cJSON *result = cJSON_GetObjectItem(results, name);
    const cJSON *median =
        cJSON_GetObjectItem(result, strcmp(scene, "stream") == 0 ? "update_p50_ms" : "p50_ms");
    const cJSON *total = cJSON_GetObjectItem(result, "total_ms");
    return cJSON_GetNumberValue(median  ? median
                                : total ? total
                                        : cJSON_GetObjectItem(result, "max_ms"));
}

static void print_case(const char *scene, const char *name, const cJSON *report)
{
    const cJSON *results = cJSON_GetObjectItem(report, "results"), *speedup;
    cJSON_ArrayForEach(speedup, cJSON_GetObjectItem(report, "speedup"))
    {
        printf("%-8s %-13s %11g  %-16s %11g %8.2fx\n", scene, name,
               time_of(scene, results, "farwood"), speedup->string,
               time_of(scene, results, speedup->string), speedup->valuedouble);
    }
}

void bench_print_table(const cJSON *scenes)
{
    printf("%-8s %-13s %11s  %-16s %11s %9s\n", "Scene", "Case", "Farwood, ms", "Baseline", "ms",
           "Speed-up");
    for (const cJSON *scene = scenes->child; scene; scene = scene->next) {
        const cJSON *each;
        print_case(scene->string, "", scene);
        cJSON_ArrayForEach(each, cJSON_GetObjectItem(scene, "cases"))
        {
            print_case(scene->string, each->string, each);
        }
    }
}
