/* Runs a scene in a child process, which hands back its report or its error as JSON. */
#include "bench.h"

#include "common/errors.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static _Noreturn void run_child(const bench_scene *scene, const settings *s,
                                const bench_options *options, int to_parent)
{
    fw_error error;
    cJSON *report = cJSON_CreateObject();
    const bool ok = bench_run(scene, s, options, report, &error);
    const char *text = cJSON_PrintUnformatted(ok ? report : cJSON_CreateString(error.message));
    _exit(text && dprintf(to_parent, "%s\n", text) > 0 ? 0 : 1);
}

/* Closes the descriptor. Returns NULL if the child ended before it had written everything. */
static cJSON *read_answer(int from_child)
{
    FILE *file = fdopen(from_child, "r");
    if (!file) {
        (void)close(from_child);
        return NULL;
    }
    char *line = NULL;
    cJSON *answer = getline(&line, &(size_t){0}, file) > 0 ? cJSON_Parse(line) : NULL;
    free(line);
    (void)fclose(file);
    return answer;
}

bool bench_run_apart(const bench_scene *scene, const settings *s, const bench_options *options,
                     cJSON *scenes, fw_error *error)
{
    int ends[2];
    if (pipe(ends) != 0)
        return REFUSE(error, "bench %s: cannot make a pipe", scene->name);
    const pid_t child = fork();
    if (child == 0)
        run_child(scene, s, options, ends[1]);
    (void)close(ends[1]);
    cJSON *answer = read_answer(ends[0]);
    if (child > 0)
        (void)waitpid(child, NULL, 0);

    if (cJSON_IsObject(answer))
        return cJSON_AddItemToObject(scenes, scene->name, answer);
    if (cJSON_IsString(answer))
        explain(error, "%s", cJSON_GetStringValue(answer));
    else
        explain(error, "bench %s: its process ended without a report", scene->name);
    cJSON_Delete(answer);
    return false;
}
