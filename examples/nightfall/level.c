#include "level.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SPACES " \t"
#define LINE_ENDS "\r\n"

/* The unread part of a line, and the first fault in that line. */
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
    const size_t length = strcspn(w->at, SPACES "#" LINE_ENDS);
    require(w, length > 0 && length < NAME_SIZE, "a word is missing or too long");
    (void)snprintf(out, NAME_SIZE, "%.*s", (int)length, w->at);
    w->at += length;
    return out;
}

static double number(words *w, double least, double most)
{
    char text[NAME_SIZE], *end;
    const double value = strtod(word(w, text), &end);
    require(w, !*end && value >= least && value <= most, "a number is missing or out of range");
    return w->fault ? least : value;
}

/* Counts, hit points and energy all fit in a byte. */
static int amount(words *w, int least)
{
    return (int)number(w, least, UINT8_MAX);
}

static uint32_t color(words *w)
{
    char text[NAME_SIZE], *end;
    const unsigned long value = strtoul(word(w, text), &end, 16);
    require(w, end == text + 6 && !*end, "a color is six hexadecimal digits");
    return (uint32_t)value;
}

/* Each kind starts with its name. */
static int find(words *w, const char *name, const void *kinds, size_t size, int count)
{
    for (int i = 0; i < count; i++)
        if (strcmp((const char *)kinds + (size_t)i * size, name) == 0)
            return i;
    require(w, false, "it names something that no earlier line has");
    return 0;
}

static int item_named(words *w, const level *l)
{
    char name[NAME_SIZE];
    return find(w, word(w, name), l->items, sizeof *l->items, l->item_count);
}

static void read_recipe(words *w, level *l)
{
    item_kind *item = &l->items[item_named(w, l)];
    item->made = amount(w, 1);
    item->material = item_named(w, l);
    item->cost = amount(w, 1);
}

static void read_drop(words *w, const level *l, drop *d)
{
    word(w, d->block);
    d->item = item_named(w, l);
    d->count = amount(w, 1);
}

static void read_shot(words *w, shot_kind *s)
{
    word(w, s->name);
    s->speed = number(w, 1, 200);
    s->gravity = number(w, 0, 50);
    s->range = number(w, 1, 200);
    s->energy = amount(w, 0);
    s->damage = amount(w, 0);
    s->color = color(w);
}

static void read_fighter(words *w, const level *l, fighter_kind *f)
{
    char shot[NAME_SIZE];
    word(w, f->name);
    f->health = amount(w, 1);
    f->speed = number(w, 0.5, 20);
    f->size = number(w, 0.3, 3);
    f->blow = amount(w, 0);
    f->shot = strcmp(word(w, shot), "none") == 0
                  ? NONE
                  : find(w, shot, l->shots, sizeof *l->shots, l->shot_count);
    f->color = color(w);
}

static void read_garrison(words *w, const level *l, garrison *g)
{
    char fighter[NAME_SIZE];
    word(w, g->site);
    g->fighter = find(w, word(w, fighter), l->fighters, sizeof *l->fighters, l->fighter_count);
    g->count = amount(w, 1);
}

static void read_line(words *w, level *l)
{
    char key[NAME_SIZE];
    word(w, key);
    if (!strcmp(key, "world")) {
        word(w, l->world);
    } else if (!strcmp(key, "day")) {
        l->day_seconds = number(w, 10, 86400);
    } else if (!strcmp(key, "item") && l->item_count < MOST_ITEMS) {
        word(w, l->items[l->item_count].name);
        l->items[l->item_count++].at_start = amount(w, 0);
    } else if (!strcmp(key, "recipe")) {
        read_recipe(w, l);
    } else if (!strcmp(key, "drop") && l->drop_count < MOST_KINDS) {
        read_drop(w, l, &l->drops[l->drop_count++]);
    } else if (!strcmp(key, "shot") && l->shot_count < MOST_KINDS) {
        read_shot(w, &l->shots[l->shot_count++]);
    } else if (!strcmp(key, "fighter") && l->fighter_count < MOST_KINDS) {
        read_fighter(w, l, &l->fighters[l->fighter_count++]);
    } else if (!strcmp(key, "camp") && l->garrison_count < MOST_KINDS) {
        read_garrison(w, l, &l->garrisons[l->garrison_count++]);
    } else {
        require(w, false, "the first word is unknown, or too many lines have it");
    }
}

static bool is_at_end(words *w)
{
    w->at += strspn(w->at, SPACES);
    return strchr("#" LINE_ENDS, *w->at) != NULL;
}

bool level_parse(const char *name, const char *text, size_t size, level *out, fw_error *error)
{
    *out = (level){0};
    char copy[MOST_LEVEL_BYTES + 1] = "";
    words w = {copy, NULL};
    require(&w, size <= MOST_LEVEL_BYTES, "a level has at most 16,384 bytes");
    require(&w, !memchr(text, 0, size), "save a level as UTF-8, and not as UTF-16");
    memcpy(copy, text, w.fault ? 0 : size);
    w.at += strncmp(copy, "\xef\xbb\xbf", 3) == 0 ? 3 : 0; /* a byte-order mark */
    int lines = 0;
    for (; *w.at && !w.fault; lines++) {
        if (!is_at_end(&w))
            read_line(&w, out);
        require(&w, is_at_end(&w), "it has too many words");
        w.at += strcspn(w.at, LINE_ENDS);
        w.at += *w.at == '\r' ? 1 : 0;
        w.at += *w.at == '\n' ? 1 : 0;
    }
    require(&w, *out->world && out->day_seconds > 0 && out->item_count && out->fighter_count,
            "by its end a level needs a world, a day, an item and a fighter");
    if (w.fault)
        (void)snprintf(error->message, sizeof error->message, "%s:%d: %s", name, lines ? lines : 1,
                       w.fault);
    return !w.fault;
}

static bool has_site(const fw_world *world, const char *name)
{
    const fw_trees_desc *trees = &fw_world_description(world)->trees;
    for (uint32_t i = 0; i < trees->site_count; i++)
        if (strcmp(trees->sites[i].name, name) == 0)
            return true;
    return false;
}

bool level_suits(const char *name, const level *l, const fw_world *world, fw_error *error)
{
    const char *lacking = NULL;
    uint16_t block;
    for (int i = 0; i < l->garrison_count; i++)
        lacking = has_site(world, l->garrisons[i].site) ? lacking : l->garrisons[i].site;
    for (int i = 0; i < l->drop_count; i++)
        lacking =
            fw_world_find_block(world, l->drops[i].block, &block) ? lacking : l->drops[i].block;
    for (int i = 0; i < l->item_count; i++)
        lacking = fw_world_find_block(world, l->items[i].name, &block) ? lacking : l->items[i].name;
    if (lacking)
        (void)snprintf(error->message, sizeof error->message,
                       "%s: the world has no block or site \"%s\"", name, lacking);
    return !lacking;
}
