#include "commands.h"
#include "common/program.h"

#include <stdio.h>
#include <string.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#define POSE_OPTIONS                                                                               \
    (TAKES(TRACE) | TAKES(AT) | TAKES(LOOK) | TAKES(FOV) | TAKES(HOUR) | TAKES(SIZE))
#define POSE_HELP                                                                                  \
    "  --at X,Y,Z          the eye, in metres; Y written ~2 is 2 m above the ground\n"             \
    "  --look YAW,PITCH    degrees: yaw 0 is north, 90 east; pitch -90 is straight down\n"         \
    "  --hour H            time of day, from 0 to 24 (15.5)\n"                                     \
    "  --fov DEG           vertical field of view (60)\n"                                          \
    "  --size WxH          pixels (1280x720)\n"                                                    \
    "  --trace FILE        writes where the time went, for Perfetto\n"

static const struct entry {
    const char *name, *usage, *summary, *details, *example;
    status (*run)(const arguments *, cJSON *, fw_error *);
    uint64_t options;
    uint32_t most_words;
} commands[] = {
    {"view", "[WORLD]", "Opens the viewer.",
     POSE_HELP
     "  --walk              starts on foot\n"
     "  --fresh             starts without the edits of last time, which stay in their save\n"
     "  --no-save           keeps no edits, and so can open a save that is in use\n"
     "  --no-flow           no liquid flows, and no block falls\n"
     "  --connect HOST:PORT plays on a server, in place of a WORLD\n"
     "  --name NAME         there (your user name); the first to use a name owns it\n"
     "  --password-file F   its first line is the server's password\n"
     "\nClick to look with the mouse, move with W, A, S and D, and press F1 for the other keys.\n"
     "Edits are saved as you go: in WORLD if it is a save, or else in one that\n"
     "the next run resumes.\n",
     "view island --walk", command_view,
     POSE_OPTIONS | TAKES(WALK) | TAKES(FRESH) | TAKES(NO_SAVE) | TAKES(NO_FLOW) | TAKES(CONNECT) |
         TAKES(NAME) | TAKES(PASSWORD_FILE),
     1},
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
     "  data X Y Z\n"
     "  data_in X0 Y0 Z0 X1 Y1 Z1\n"
     "  light X Y Z\n"
     "  trees X0 Z0 X1 Z1 [--count]\n"
     "  sites X0 Z0 X1 Z1\n"
     "  water X Z\n"
     "  rivers X0 Z0 X1 Z1\n"
     "  biome X Z\n"
     "  material X Z\n"
     "  ray X Y Z DX DY DZ [--plants] [--liquids]\n"
     "  path X0 Y0 Z0 X1 Y1 Z1\n"
     "\nA Y of '~' is on the ground, and '~2' is 2 m above it.\n",
     "query island height 20 -35", command_query, TAKES(COUNT) | TAKES(PLANTS) | TAKES(LIQUIDS), 8},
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
     "  paint MATERIAL WIDTH X Z ...    smooth X Z RADIUS           lake X Z LEVEL\n"
     "  erase WIDTH X Z ...             ramp X Y Z X Y Z WIDTH      drain X Z\n"
     "  road [MATERIAL] WIDTH [GRADE%] X Z X Z ...\n"
     "  data X Y Z [TEXT [private]]     a block's own bytes: a word, \"a text\" or hex:00ff\n"
     "  step N                          lets liquids flow and blocks fall for N ticks\n"
     "\ncommit prints \"committed N\" once all so far is durable, and the end of input commits\n"
     "too. A bad line ends the command, and undoes all since the last commit.\n",
     "edit home.farwood < tower.txt", command_edit, 0, 1},
    {"check", "SAVE", "Verifies every record of a save.", "", "check home.farwood", command_check,
     0, 1},
    {"repair", "SAVE -o NEW", "Writes a sound save of all that can be recovered from SAVE.",
     "  --from WORLD        stands in for a description that is lost; a backup will do\n"
     "\nIt lists what was lost, and never changes SAVE.\n",
     "repair home.farwood -o mended.farwood", command_repair, TAKES(OUTPUT) | TAKES(FROM), 1},
    {"export", "[WORLD] -o FILE", "Writes a region's scene (.glb), heights (.png) or trees (.csv).",
     "  --region X0,Z0,X1,Z1  metres; required\n"
     "  --size WxH            samples of ground, in place of the world's own spacing\n",
     "export island --region -256,-256,256,256 -o island.glb", command_export,
     TAKES(OUTPUT) | TAKES(REGION) | TAKES(SIZE), 1},
    {"bots", "HOST:PORT", "Loads a server with clients that walk and edit.",
     "  --count N           how many (16)\n"
     "  --seconds S         for how long, once all have joined (10)\n"
     "  --password-file F   its first line is the server's password\n",
     "bots 127.0.0.1:47474 --count 256 --seconds 60", command_bots,
     TAKES(BOTS) | TAKES(SECONDS) | TAKES(PASSWORD_FILE), 1},
    {"bench", "[SCENE] [WORLD]", "Runs a benchmark beside its baselines, or lists them.",
     "  all                 as the SCENE: runs every one, and prints a table\n"
     "  --frames N          frames or rounds to measure\n"
     "  --dump DIR          with mesh: also writes its volumes there\n"
     "  WORLD               with frame: a preset or a world file (blocks)\n"
     "  --size WxH          with frame: of the picture (1920x1080)\n"
     "  --case NAME         with frame: only flight, still, turning, sun, edits,\n"
     "                      underground, figures, fast or double_size\n"
     "  --draw              with frame: lets the driver draw, and also times whole frames\n",
     "bench island", command_bench,
     TAKES(FRAMES) | TAKES(DUMP) | TAKES(SIZE) | TAKES(CASE) | TAKES(DRAW), 2},
};

static const char common_help[] =
    "\nWORLD is a preset (continent, realm, island, blocks, forest, or highlands, the\n"
    "default), a world file (.ini), a heightmap (.png, .r16, .hgt, .tif, etc.) or a\n"
    "save (.farwood).\n"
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

static void print_help(const void *user)
{
    const struct entry *e = user;
    printf("usage: farwood %s %s [OPTIONS]\n\n%s\n%s%s\nExample: farwood %s\n", e->name, e->usage,
           e->summary, e->details, common_help, e->example);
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

int main(int argc, char **argv)
{
    keep_freed_memory();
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

    for (const struct entry *e = commands; e < commands + COUNT(commands); e++)
        if (strcmp(name, e->name) == 0)
            return (int)command_run(
                &(command){e->run, print_help, e, "farwood", name, e->options, e->most_words},
                argc - 2, argv + 2);
    fw_error error;
    explain(&error, "unknown command \"%s\"", name);
    (void)fprintf(stderr, "farwood: %s (see farwood --help)\n", error.message);
    return STATUS_USAGE;
}
