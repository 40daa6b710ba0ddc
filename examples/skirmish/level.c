#include "level.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SPACES " \t\r\n"

/* The unread part of a line, and the first error in that line. */
typedef struct words {
    const char *at, *fault;
} words;

static void require(words *w, bool holds, const char *fault)
{
    if (!holds && !w->fault)
        w->fault = fault;
}

static const char *word(words *w, char out[NAME_SIZE])
{
    w->at += strspn(w->at, SPACES);
    const size_t length = strcspn(w->at, SPACES);
    require(w, length > 0 && length < NAME_SIZE, "a word is missing or too long");
    (void)snprintf(out, NAME_SIZE, "%.*s", (int)length, w->at);
    w->at += length;
    return out;
}

static double number(words *w)
{
    char text[NAME_SIZE], *end;
    const double value = strtod(word(w, text), &end);
    require(w, !*end && value >= 0 && value <= 1000, "numbers must be from 0 to 1000");
    return w->fault ? 0 : value;
}

static uint32_t color(words *w)
{
    char text[NAME_SIZE], *end;
    const unsigned long value = strtoul(word(w, text), &end, 16);
    require(w, end == text + 6 && !*end, "a color is six hexadecimal digits");
    return (uint32_t)value;
}

/* Each kind starts with its name. */
static size_t kind_named(words *w, const void *kinds, size_t size, size_t count)
{
    char name[NAME_SIZE];
    word(w, name);
    size_t i = 0;
    while (i < count && strcmp((const char *)kinds + i * size, name) != 0)
        i++;
    require(w, i < count, "it names a shot or a fighter that no earlier line has");
    return i;
}

static void read_shot(words *w, shot_kind *s)
{
    word(w, s->name);
    double *const fields[] = {&s->speed, &s->radius, &s->gravity, &s->bounce, &s->seconds,
                              &s->pause, &s->energy, &s->damage,  &s->blast};
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        *fields[i] = number(w);
    s->color = color(w);
    require(w, s->speed > 0 && s->radius >= 0.01 && s->radius <= 2 && s->bounce <= 1,
            "a shot needs a speed, a radius from 0.01 to 2, and a bounce of at most 1");
}

static void read_fighter(words *w, const level *l, fighter_kind *f)
{
    word(w, f->name);
    f->health = number(w);
    f->speed = number(w);
    f->sight = number(w);
    f->shot = kind_named(w, l->shots, sizeof *l->shots, l->shot_count);
    f->color = color(w);
    require(w, f->health > 0, "a fighter needs health");
}

/* The rest of the line is a preset, or a file, which is looked for beside the level. */
static void read_world(words *w, level *l, const char *path)
{
    const char *name = w->at + strspn(w->at, SPACES), *slash = strrchr(path, '/');
    int length = (int)strlen(name);
    w->at = name + length;
    while (length > 0 && strchr(SPACES, name[length - 1]))
        length--;
    const bool beside = slash && *name != '/' && strchr(name, '.');
    (void)snprintf(l->world, sizeof l->world, "%.*s%.*s", beside ? (int)(slash + 1 - path) : 0,
                   path, length, name);
}

static void read_line(words *w, level *l, const char *path)
{
    char key[NAME_SIZE];
    word(w, key);
    if (!strcmp(key, "world")) {
        read_world(w, l, path);
    } else if (!strcmp(key, "shot") && l->shot_count < MOST_KINDS) {
        read_shot(w, &l->shots[l->shot_count++]);
    } else if (!strcmp(key, "fighter") && l->fighter_count < MOST_KINDS) {
        read_fighter(w, l, &l->fighters[l->fighter_count++]);
    } else if (!strcmp(key, "camp") && l->garrison_count < MOST_KINDS) {
        garrison *g = &l->garrisons[l->garrison_count++];
        word(w, g->site);
        g->fighter = kind_named(w, l->fighters, sizeof *l->fighters, l->fighter_count);
        g->count = (int)number(w);
    } else {
        require(w, false, "a line is a world, shot, fighter or camp, with at most 16 of each");
    }
    require(w, !w->at[strspn(w->at, SPACES)], "it has too many words");
}

bool level_read(const char *path, level *out, fw_error *error)
{
    *out = (level){0};
    FILE *file = fopen(path, "rb");
    if (!file) {
        (void)snprintf(error->message, sizeof error->message, "%s cannot be opened", path);
        return false;
    }
    words w = {0};
    int lines = 0;
    for (char line[1024]; !w.fault && fgets(line, sizeof line, file); lines++) {
        line[strcspn(line, "#")] = 0;
        w.at = line + (strncmp(line, "\xef\xbb\xbf", 3) == 0 ? 3 : 0); /* a byte-order mark */
        if (w.at[strspn(w.at, SPACES)])
            read_line(&w, out, path);
    }
    (void)fclose(file);
    require(&w, *out->world && out->shot_count >= PLAYERS_SHOTS && out->fighter_count > 0,
            "by its end a level needs a world, three shots and a fighter");
    if (w.fault)
        (void)snprintf(error->message, sizeof error->message, "%s:%d: %s", path, lines ? lines : 1,
                       w.fault);
    return !w.fault;
}
