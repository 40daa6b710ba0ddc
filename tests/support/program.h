/* For tests that run the programs as a script would, in a folder of their own. */
#ifndef PROGRAM_H
#define PROGRAM_H

#include "support/test.h"

#include <cJSON.h>

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static char folder[] = "/tmp/farwood-test-XXXXXX";
static char output[1 << 20];
static cJSON *json;

/* `farwood` in the line is the program under test. Returns the exit status. */
static inline int shell(const char *line)
{
    char command[2048];
    (void)snprintf(command, sizeof command,
                   "export PATH='%s':\"$PATH\" XDG_CONFIG_HOME=$PWD XDG_DATA_HOME=$PWD "
                   "XDG_CACHE_HOME=$PWD; %s",
                   PROGRAMS, line);
    FILE *pipe = popen(command, "r"); /* NOLINT(cert-env33-c): the test's own text */
    if (!pipe)
        FAIL("cannot run %s", line);
    output[fread(output, 1, sizeof output - 1, pipe)] = '\0';
    return WEXITSTATUS(pclose(pipe));
}

static inline void run(const char *arguments)
{
    char line[1024];
    (void)snprintf(line, sizeof line, "%s --json 2>notes.txt", arguments);
    if (shell(line) != 0)
        FAIL("%s failed", line);
    cJSON_Delete(json);
    json = cJSON_ParseWithOpts(output, NULL, true);
    assert_true(cJSON_IsObject(json));
}

/* Follows a path such as "results.farwood.fps" or "spawn.1" into the last result. */
static inline const cJSON *at(const char *path)
{
    const cJSON *item = json;
    for (const char *rest = path; item && *rest; rest += *rest == '.') {
        char key[64] = "";
        const size_t length = strcspn(rest, ".");
        memcpy(key, rest, length);
        item = cJSON_IsArray(item) ? cJSON_GetArrayItem(item, (int)strtol(key, NULL, 10))
                                   : cJSON_GetObjectItemCaseSensitive(item, key);
        rest += length;
    }
    if (!item)
        FAIL("no %s in %.300s", path, output);
    return item;
}

static inline double number(const char *path)
{
    assert_true(cJSON_IsNumber(at(path)));
    return at(path)->valuedouble;
}

static inline int enter_folder(void **state)
{
    (void)state;
    return !mkdtemp(folder) || chdir(folder) != 0;
}

static inline int remove_folder(void **state)
{
    (void)state;
    char line[64];
    (void)snprintf(line, sizeof line, "rm -r %s", folder);
    cJSON_Delete(json);
    return shell(line);
}

#endif
