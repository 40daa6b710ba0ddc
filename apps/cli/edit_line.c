#include "cli/edit_line.h"

#include "common/errors.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_WORDS = 7, ANY_NUMBER = MOST_WORDS + 1, MOST_STEPS = 1000000000 };

#define SPACES " \t\r\v\f"

typedef struct words {
    const fw_world *world;
    char *at[MOST_WORDS + 1];
    size_t count;
    char *rest; /* the text after those words, for a verb that takes any number */
    fw_error *error;
} words;

/* The brackets of a block's state keep spaces in a word. */
static char *end_of_bare_word(char *word)
{
    char *end = word + strcspn(word, SPACES "[");
    char *bracket = *end == '[' ? end + strcspn(end, "]#") : end;
    end = *bracket == ']' ? bracket : end;
    return end + strcspn(end, SPACES);
}

/* NULL at the end, or at a comment. Quotes keep spaces in a word. */
static char *next_word(char **rest)
{
    char *word = *rest + strspn(*rest, SPACES);
    if (!*word || *word == '#')
        return NULL;
    char *end = *word == '"' && word[1] != '"' ? strchr(word + 1, '"') : NULL;
    word += end != NULL;
    end = end ? end : end_of_bare_word(word);
    *rest = *end ? end + 1 : end;
    *end = '\0';
    return word;
}

static bool read_number(const char *word, double *out, fw_error *error)
{
    char *end;
    *out = strtod(word, &end);
    return (end != word && !*end && isfinite(*out)) ||
           REFUSE(error, "\"%.80s\" is not a number", word);
}

static bool number(const words *w, size_t i, double *out)
{
    return read_number(w->at[i], out, w->error);
}

/* `~` is the height of the ground at `x`, `z`, and `~2` is 2 m above it. */
static bool height(const words *w, size_t i, double x, double z, double *out)
{
    if (*w->at[i] != '~')
        return number(w, i, out);
    double above = 0;
    if (w->at[i][1] && !read_number(w->at[i] + 1, &above, w->error))
        return false;
    *out = fw_world_height(w->world, x, z) + above;
    return !isnan(*out) || REFUSE(w->error, "the ground at %g, %g cannot be read", x, z);
}

static bool whole(const words *w, size_t i, int32_t *out)
{
    double value;
    if (!number(w, i, &value))
        return false;
    if (value != floor(value))
        return REFUSE(w->error, "a block's place is in whole numbers, and %.80s is not one",
                      w->at[i]);
    if (fabs(value) > FW_MAX_COORDINATE)
        return REFUSE(w->error, "%.80s is beyond the limits: %.0f for x and z, and %.0f for y",
                      w->at[i], FW_MAX_COORDINATE, FW_MAX_HEIGHT);
    *out = (int32_t)value;
    return true;
}

static bool place(const words *w, size_t i, fw_block_place *out)
{
    return whole(w, i, &out->x) && whole(w, i + 1, &out->y) && whole(w, i + 2, &out->z);
}

static const char *name(const words *w, size_t i)
{
    for (char *c = w->at[i]; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return w->at[i];
}

static bool block(const words *w, size_t i, uint16_t *out)
{
    if (fw_world_description(w->world)->ground != FW_GROUND_BLOCKS)
        return REFUSE(w->error, "the world has no blocks: its world.ground is smooth");
    return fw_world_parse_block(w->world, name(w, i), out, w->error) == FW_OK;
}

static bool parse_set(const words *w, edit_line *out)
{
    return place(w, 0, &out->edit.set.place) && block(w, 3, &out->edit.set.block);
}

static void put_in_order(int32_t *low, int32_t *high)
{
    const int32_t a = *low, b = *high;
    *low = a < b ? a : b;
    *high = a < b ? b : a;
}

static bool parse_fill(const words *w, edit_line *out)
{
    fw_block_box *box = &out->edit.fill.box;
    if (!place(w, 0, &box->low) || !place(w, 3, &box->high))
        return false;
    put_in_order(&box->low.x, &box->high.x);
    put_in_order(&box->low.y, &box->high.y);
    put_in_order(&box->low.z, &box->high.z);
    return block(w, 6, &out->edit.fill.block);
}

static bool parse_stamp(const words *w, edit_line *out)
{
    out->file = w->at[0];
    return place(w, 1, &out->edit.stamp.place);
}

static bool parse_raise(const words *w, edit_line *out)
{
    fw_raise_edit *e = &out->edit.raise;
    return number(w, 0, &e->x) && number(w, 1, &e->z) && number(w, 2, &e->radius) &&
           number(w, 3, &e->amount);
}

static bool parse_lower(const words *w, edit_line *out)
{
    const bool parsed = parse_raise(w, out);
    out->edit.raise.amount = -out->edit.raise.amount;
    return parsed;
}

static bool parse_flatten(const words *w, edit_line *out)
{
    fw_flatten_edit *e = &out->edit.flatten;
    return number(w, 0, &e->x) && number(w, 1, &e->z) && number(w, 2, &e->radius) &&
           number(w, 3, &e->height);
}

static bool parse_smooth(const words *w, edit_line *out)
{
    fw_smooth_edit *e = &out->edit.smooth;
    return number(w, 0, &e->x) && number(w, 1, &e->z) && number(w, 2, &e->radius) &&
           (w->count < 4 ||
            (number(w, 3, &e->strength) &&
             (e->strength > 0 || REFUSE(w->error, "the strength must be above 0"))));
}

static bool position(const words *w, size_t i, fw_vec3 *out)
{
    return number(w, i, &out->x) && number(w, i + 2, &out->z) &&
           height(w, i + 1, out->x, out->z, &out->y);
}

static bool parse_ramp(const words *w, edit_line *out)
{
    fw_ramp_edit *e = &out->edit.ramp;
    return position(w, 0, &e->from) && position(w, 3, &e->to) && number(w, 6, &e->width);
}

static bool parse_lake(const words *w, edit_line *out)
{
    fw_lake_edit *e = &out->edit.lake;
    *e = (fw_lake_edit){.drain = w->count == 2};
    return number(w, 0, &e->x) && number(w, 1, &e->z) &&
           (e->drain || height(w, 2, e->x, e->z, &e->level));
}

/* Reads the words from number `first` to the end of the line as points. */
static bool line_of_points(const words *w, size_t first, edit_line *out, uint32_t *out_count)
{
    char *rest = w->rest;
    const size_t most_numbers = w->count + strlen(rest) / 2 + 1;
    out->points = calloc(most_numbers / 2 + 1, sizeof *out->points);
    if (!out->points)
        return REFUSE(w->error, "there is not enough memory for its points");
    uint32_t count = 0;
    for (const char *word;
         (word = first + count < w->count ? w->at[first + count] : next_word(&rest)); count++) {
        fw_map_point *point = &out->points[count / 2];
        if (!read_number(word, count % 2 ? &point->z : &point->x, w->error))
            return false;
    }
    *out_count = count / 2;
    return count % 2 == 0 || REFUSE(w->error, "its last point has an X but no Z");
}

/* The width is word number `first`. */
static bool parse_band(const words *w, size_t first, edit_line *out)
{
    fw_paint_edit *e = &out->edit.paint;
    *e = (fw_paint_edit){.material = first > 0 ? name(w, 0) : NULL};
    if (!number(w, first, &e->width) || !line_of_points(w, first + 1, out, &e->point_count))
        return false;
    e->points = out->points;
    return true;
}

static bool parse_paint(const words *w, edit_line *out)
{
    return parse_band(w, 1, out);
}

static bool parse_erase(const words *w, edit_line *out)
{
    return parse_band(w, 0, out);
}

static bool parse_road(const words *w, edit_line *out)
{
    fw_road_edit *e = &out->edit.road;
    *e = (fw_road_edit){0};
    size_t next = 0;
    if (!number(w, 0, &e->width))
        e->material = name(w, next++);
    if (!number(w, next++, &e->width))
        return false;
    char *percent = strchr(w->at[next], '%');
    if (percent && !percent[1]) {
        *percent = '\0';
        if (!number(w, next++, &e->max_grade))
            return false;
        if (e->max_grade <= 0)
            return REFUSE(w->error, "the grade must be above 0%%");
        e->max_grade /= 100;
    }
    if (!line_of_points(w, next, out, &e->point_count))
        return false;
    e->points = out->points;
    return true;
}

static bool parse_fell(const words *w, edit_line *out)
{
    const char *id = name(w, 0);
    if (strlen(id) > 16 || id[strspn(id, "0123456789abcdef")])
        return REFUSE(w->error, "\"%.80s\" is not a tree's id, which has 16 hexadecimal digits",
                      id);
    out->edit.fell.id = strtoull(id, NULL, 16);
    return true;
}

static bool parse_plant(const words *w, edit_line *out)
{
    fw_plant_edit *e = &out->edit.plant;
    e->species = name(w, 0);
    return number(w, 1, &e->x) && number(w, 2, &e->z) && (w->count < 4 || number(w, 3, &e->yaw)) &&
           (w->count < 5 || number(w, 4, &e->scale));
}

/* The bytes take the place of their digits. */
static bool decode_hex(const words *w, char *digits, uint32_t *out_size)
{
    const size_t length = strlen(digits);
    if (length % 2 || digits[strspn(digits, "0123456789abcdefABCDEF")])
        return REFUSE(w->error, "\"hex:%.80s\" needs two hexadecimal digits for each byte", digits);
    for (size_t i = 0; i < length / 2; i++)
        digits[i] = (char)strtoul((char[]){digits[2 * i], digits[2 * i + 1], '\0'}, NULL, 16);
    *out_size = (uint32_t)(length / 2);
    return true;
}

static bool parse_data(const words *w, edit_line *out)
{
    fw_block_data *data = &out->edit.data;
    *data = (fw_block_data){.is_private = w->count == 5};
    if (!place(w, 0, &data->place))
        return false;
    if (data->is_private && strcasecmp(w->at[4], "private") != 0)
        return REFUSE(w->error, "\"%.80s\" is not \"private\"; put a text with spaces in quotes",
                      w->at[4]);
    if (w->count == 3 || strcmp(w->at[3], "\"\"") == 0)
        return true;
    char *text = w->at[3];
    if (*text == '"') /* next_word() takes only quotes that enclose a text */
        return REFUSE(w->error, "the text %.80s lacks its closing quote", text);
    const bool is_hex = strncasecmp(text, "hex:", 4) == 0;
    data->bytes = is_hex ? text + 4 : text;
    data->size = (uint32_t)strlen(text);
    return !is_hex || decode_hex(w, text + 4, &data->size);
}

static bool parse_step(const words *w, edit_line *out)
{
    double count;
    if (!number(w, 0, &count))
        return false;
    if (count != floor(count) || count < 0 || count > MOST_STEPS)
        return REFUSE(w->error, "step needs a whole number from 0 to %d, and %.80s is not one",
                      MOST_STEPS, w->at[0]);
    out->steps = (uint32_t)count;
    return true;
}

static const struct verb {
    const char *name, *form;
    uint32_t least, most;
    line_kind line;
    fw_edit_kind edit;
    bool (*parse)(const words *, edit_line *);
} verbs[] = {
    {"set", "X Y Z BLOCK", 4, 4, LINE_EDIT, FW_EDIT_SET, parse_set},
    {"fill", "X0 Y0 Z0 X1 Y1 Z1 BLOCK", 7, 7, LINE_EDIT, FW_EDIT_FILL, parse_fill},
    {"stamp", "FILE.vox X Y Z", 4, 4, LINE_EDIT, FW_EDIT_STAMP, parse_stamp},
    {"data", "X Y Z [TEXT [private]]", 3, 5, LINE_EDIT, FW_EDIT_DATA, parse_data},
    {"raise", "X Z RADIUS METRES", 4, 4, LINE_EDIT, FW_EDIT_RAISE, parse_raise},
    {"lower", "X Z RADIUS METRES", 4, 4, LINE_EDIT, FW_EDIT_RAISE, parse_lower},
    {"flatten", "X Z RADIUS HEIGHT", 4, 4, LINE_EDIT, FW_EDIT_FLATTEN, parse_flatten},
    {"smooth", "X Z RADIUS [STRENGTH]", 3, 4, LINE_EDIT, FW_EDIT_SMOOTH, parse_smooth},
    {"ramp", "X0 Y0 Z0 X1 Y1 Z1 WIDTH", 7, 7, LINE_EDIT, FW_EDIT_RAMP, parse_ramp},
    {"road", "[MATERIAL] WIDTH [GRADE%] X Z X Z [X Z ...]", 5, ANY_NUMBER, LINE_EDIT, FW_EDIT_ROAD,
     parse_road},
    {"paint", "MATERIAL WIDTH X Z [X Z ...]", 4, ANY_NUMBER, LINE_EDIT, FW_EDIT_PAINT, parse_paint},
    {"erase", "WIDTH X Z [X Z ...]", 3, ANY_NUMBER, LINE_EDIT, FW_EDIT_PAINT, parse_erase},
    {"lake", "X Z LEVEL", 3, 3, LINE_EDIT, FW_EDIT_LAKE, parse_lake},
    {"drain", "X Z", 2, 2, LINE_EDIT, FW_EDIT_LAKE, parse_lake},
    {"fell", "ID", 1, 1, LINE_EDIT, FW_EDIT_FELL, parse_fell},
    {"plant", "SPECIES X Z [YAW [SCALE]]", 3, 5, LINE_EDIT, FW_EDIT_PLANT, parse_plant},
    {"step", "N", 1, 1, LINE_STEP, .parse = parse_step},
    {"undo", "nothing more", .line = LINE_UNDO},
    {"redo", "nothing more", .line = LINE_REDO},
    {"commit", "nothing more", .line = LINE_COMMIT}};

/* A file's name may have spaces without quotes too, if it ends in .vox. */
static char *next_file(char **rest)
{
    char *word = *rest + strspn(*rest, SPACES);
    for (char *c = word; *word != '"' && *c; c++) {
        if (strncasecmp(c, ".vox", 4) == 0 && c[4] && strchr(SPACES, c[4])) {
            c[4] = '\0';
            *rest = c + 5;
            return word;
        }
    }
    return next_word(rest);
}

bool edit_line_parse(char *text, const fw_world *world, edit_line *out, fw_error *error)
{
    *out = (edit_line){.kind = LINE_BLANK};
    const char *first = next_word(&text);
    if (!first)
        return true;
    const struct verb *verb = verbs;
    while (verb < verbs + COUNT(verbs) && strcasecmp(first, verb->name) != 0)
        verb++;
    if (verb == verbs + COUNT(verbs))
        return REFUSE(error,
                      "\"%.80s\" is none of set, fill, stamp, data, raise, lower, flatten, smooth, "
                      "ramp, road, paint, erase, lake, drain, fell, plant, step, undo, redo and "
                      "commit",
                      first);

    words w = {.world = world, .error = error};
    char *word = verb->edit == FW_EDIT_STAMP ? next_file(&text) : next_word(&text);
    for (; word; word = w.count <= MOST_WORDS ? next_word(&text) : NULL)
        w.at[w.count++] = word;
    w.rest = text;
    if (w.count < verb->least || w.count > verb->most)
        return REFUSE(error, "%s needs %s", verb->name, verb->form);
    out->kind = verb->line;
    out->edit.kind = verb->edit;
    return !verb->parse || verb->parse(&w, out);
}

void edit_line_release(edit_line *line)
{
    free(line->points);
}
