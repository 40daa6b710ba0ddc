#include "commands.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#define POSE_OPTIONS (TAKES(AT) | TAKES(LOOK) | TAKES(FOV) | TAKES(SIZE))
#define POSE_HELP                                                                                  \
    "  --at X,Y,Z          the eye, in metres; Y written ~2 is 2 m above the ground\n"             \
    "  --look YAW,PITCH    degrees: yaw 0 is north, 90 east; pitch -90 is straight down\n"         \
    "  --fov DEG           vertical field of view (60)\n"                                          \
    "  --size WxH          pixels (1280x720)\n"

static const struct command {
    const char *name, *usage, *summary, *details, *example;
    status (*run)(const arguments *, cJSON *, fw_error *);
    unsigned options;
    uint32_t most_words;
} commands[] = {
    {"view", "[WORLD]", "Opens the viewer.",
     POSE_HELP
     "  --walk              starts on foot\n"
     "  --no-save           keeps no edits, and so can open a save that is in use\n"
     "\nClick to look with the mouse, or use the arrow keys. W, A, S and D move, Shift hurries,\n"
     "and Escape leaves. F changes between flying and walking, and V to a follow camera.\n"
     "The left button or Q takes away, the right button or E adds, Tab changes what, Z undoes\n"
     "and Y redoes. Edits are saved as you go: in WORLD if it is a save, or else in a new one.\n",
     "view island --walk", command_view, POSE_OPTIONS | TAKES(WALK) | TAKES(NO_SAVE), 1},
    {"shot", "[WORLD] -o FILE.png", "Draws one fully loaded frame, the same bytes every time.",
     POSE_HELP "  --no-cull           draws what is hidden or outside the frustum too\n"
               "  --debug holes       leaves out fog and water, and paints the sky #ff00ff\n",
     "shot highlands -o peak.png --at 0,~300,0 --look 45,-10", command_shot,
     POSE_OPTIONS | TAKES(OUTPUT) | TAKES(NO_CULL) | TAKES(DEBUG), 1},
    {"map", "[WORLD] -o FILE.png", "Draws a shaded map from above, without OpenGL.",
     "  --region X0,Z0,X1,Z1  metres (the world's bounds, or the view around the origin)\n"
     "  --size WxH            pixels (1024 along the longer side)\n",
     "map highlands -o map.png --region -8000,-8000,8000,8000", command_map,
     TAKES(OUTPUT) | TAKES(REGION) | TAKES(SIZE), 1},
    {"info", "[WORLD]", "Describes a world.", "", "info island --json", command_info, 0, 1},
    {"query", "[WORLD] QUESTION", "Asks a world a question.",
     "  height X Z\n"
     "  block X Y Z\n"
     "  trees X0 Z0 X1 Z1 [--count]\n"
     "  sites X0 Z0 X1 Z1\n"
     "  ray X Y Z DX DY DZ\n",
     "query island height 20 -35", command_query, TAKES(COUNT), 8},
    {"inspect", "FILE", "Says how Farwood reads a heightmap, an image, a model or a .vox.",
     "  --as KIND           heightmap, image, model or vox (guessed from name and pixels)\n",
     "inspect N44W072.hgt", command_inspect, TAKES(AS), 1},
    {"new", "SAVE", "Creates a save. It never overwrites.",
     "  --from WORLD        what it holds (highlands); a save is copied\n",
     "new home.farwood --from blocks --set world.seed=7", command_new, TAKES(FROM), 1},
    {"edit", "SAVE", "Applies lines from standard input to a save.",
     "  set X Y Z BLOCK                 raise X Z RADIUS METRES     fell ID\n"
     "  fill X0 Y0 Z0 X1 Y1 Z1 BLOCK    lower X Z RADIUS METRES     plant SPECIES X Z\n"
     "  stamp FILE.vox X Y Z            flatten X Z RADIUS HEIGHT   undo, redo, commit\n"
     "\ncommit prints \"committed N\" once all so far is durable, and the end of input commits\n"
     "too. A bad line ends the command, and undoes all since the last commit.\n",
     "edit home.farwood < tower.txt", command_edit, 0, 1},
    {"check", "SAVE", "Verifies every record of a save.", "", "check home.farwood", command_check,
     0, 1},
    {"bench", "[SCENE]", "Runs a benchmark beside its baselines, or lists them.",
     "  --frames N          frames or rounds to measure\n", "bench island", command_bench,
     TAKES(FRAMES), 1},
};

static const char common_help[] =
    "\nWORLD is a preset (island, blocks, forest, or highlands, the default), a world\n"
    "file (.ini), a heightmap (.png, .r16, .raw, .hgt, .tif) or a save (.farwood).\n"
    "Every command takes:\n"
    "  --set SECTION.KEY=VALUE  overrides a key of the world file; repeatable\n"
    "  --threads N              worker threads; 0 for none\n"
    "  --json                   prints one JSON object\n"
    "  --help                   usage, with an example\n";

static void print_overview(FILE *to)
{
    (void)fputs("usage: farwood COMMAND [ARGUMENTS] [OPTIONS], or farwood --version\n\n", to);
    for (size_t i = 0; i < COUNT(commands); i++)
        (void)fprintf(to, "  %-8s%-21s%s\n", commands[i].name, commands[i].usage,
                      commands[i].summary);
    (void)fprintf(to, "%s\nExample: farwood view highlands --set world.seed=7\n", common_help);
}

/* A name with no extension, such as a device's, will do. */
static bool may_be_png(const char *path)
{
    const char *dot = path ? strrchr(path, '.') : NULL;
    return path && *path && (!dot || strchr(dot, '/') || strcasecmp(dot, ".png") == 0);
}

static status run(const struct command *command, const arguments *args, fw_error *error)
{
    if (args->values[OPTION_HELP]) {
        printf("usage: farwood %s %s [OPTIONS]\n\n%s\n%s%s\nExample: farwood %s\n", command->name,
               command->usage, command->summary, command->details, common_help, command->example);
        return STATUS_DONE;
    }
    if (args->word_count > command->most_words)
        return MISUSED(error, "unexpected argument \"%s\"", args->words[command->most_words]);
    if ((command->options & TAKES(OUTPUT)) && !may_be_png(args->values[OPTION_OUTPUT]))
        return MISUSED(error, "%s writes a PNG, and needs -o FILE.png", command->name);

    cJSON *report = cJSON_CreateObject();
    status result = command->run(args, report, error);
    if (!result && !report_print(report, args->values[OPTION_JSON], error))
        result = STATUS_FAILED;
    cJSON_Delete(report);
    return result;
}

/* cJSON drops what it cannot allocate, and half a result is worse than none. */
static void *allocate_or_exit(size_t size)
{
    void *block = malloc(size);
    if (!block) {
        (void)fputs("farwood: out of memory for the result\n", stderr);
        exit(STATUS_FAILED);
    }
    return block;
}

/* By default glibc returns freed memory at once, and llvmpipe faults it back in every frame. */
static void keep_freed_memory(void)
{
#ifdef __GLIBC__
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
    mallopt(M_TOP_PAD, 16 << 20);
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
#endif
}

static void print_error(fw_error *error, status result, const char *command)
{
    for (char *c = error->message; *c; c++)
        if ((unsigned char)*c < ' ')
            *c = ' ';
    (void)fprintf(stderr, "farwood: %s", error->message);
    if (result == STATUS_USAGE)
        (void)fprintf(stderr, " (see farwood %s%s--help)", command, *command ? " " : "");
    (void)fputc('\n', stderr);
}

int main(int argc, char **argv)
{
    keep_freed_memory();
    (void)signal(SIGXFSZ, SIG_IGN); /* so that a file over its limit gives an error */
    cJSON_InitHooks(&(cJSON_Hooks){allocate_or_exit, free});
    if (argc < 2) {
        print_overview(stderr);
        return STATUS_USAGE;
    }
    const char *name = argv[1];
    if (strcmp(name, "--version") == 0) {
        puts("farwood " FW_VERSION);
        return STATUS_DONE;
    }
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_overview(stdout);
        return STATUS_DONE;
    }

    fw_error error;
    for (const struct command *command = commands; command < commands + COUNT(commands);
         command++) {
        if (strcmp(name, command->name) != 0)
            continue;
        arguments args;
        status result = arguments_parse(&args, argc - 2, argv + 2, command->options, &error);
        if (!result)
            result = run(command, &args, &error);
        arguments_free(&args);
        if (result)
            print_error(&error, result, name);
        return (int)result;
    }
    print_error(&error, MISUSED(&error, "unknown command \"%s\"", name), "");
    return STATUS_USAGE;
}
