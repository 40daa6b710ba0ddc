#include "io/model/vox/vox_scene.h"

#include <farwood/model_files.h>

#include "base/error.h"

#include <zlib.h>

enum {
    MAX_ENTRIES = 1 << 20, /* of each table */
    LONGEST_SIDE = 256     /* of one model, whose coordinates are bytes */
};

/*
 * A reader that runs out becomes `broken` and yields zeros, so a chunk is checked only at its end.
 */
typedef struct reader {
    const uint8_t *at;
    size_t left;
    bool broken;
} reader;

static const uint8_t *take(reader *r, uint64_t size)
{
    r->broken |= size > r->left;
    if (r->broken)
        return NULL;
    r->at += size;
    r->left -= (size_t)size;
    return r->at - size;
}

static uint32_t take_word(reader *r)
{
    const uint8_t *bytes = take(r, 4);
    return bytes ? fwi_vox_word(bytes) : 0;
}

static fwi_span take_string(reader *r)
{
    const uint32_t length = take_word(r);
    const uint8_t *text = take(r, length);
    return text ? (fwi_span){(const char *)text, length} : fwi_span_of("");
}

static bool parse_integers(fwi_span text, int64_t *out, int count)
{
    for (int i = 0; i < count; i++) {
        text = fwi_span_trim(text);
        const bool negative = text.length > 0 && text.text[0] == '-';
        text = fwi_span_from(text, negative);
        size_t digits = 0;
        int64_t value = 0;
        while (digits < text.length && digits <= 10 && fwi_is_digit(text.text[digits]))
            value = value * 10 + (text.text[digits++] - '0');
        if (digits == 0 || digits > 10)
            return false;
        out[i] = negative ? -value : value;
        text = fwi_span_from(text, digits);
    }
    return fwi_span_trim(text).length == 0;
}

/* Two bits each say which column the first two rows use, and then three bits give the signs. */
static bool parse_rotation(fwi_span text, fwi_vox_pose *pose)
{
    int64_t bits;
    if (!parse_integers(text, &bits, 1) || bits < 0)
        return false;
    const int first = (int)(bits & 3), second = (int)(bits >> 2 & 3);
    if (first == 3 || second == 3 || first == second)
        return false;
    const int axes[3] = {first, second, 3 - first - second};
    for (int i = 0; i < 3; i++) {
        pose->axis[i] = axes[i];
        pose->sign[i] = bits >> (4 + i) & 1 ? -1 : 1;
    }
    return true;
}

static void take_attributes(reader *r, fwi_vox_node *node)
{
    for (uint32_t pairs = take_word(r); pairs > 0 && !r->broken; pairs--) {
        const fwi_span key = take_string(r);
        const fwi_span value = take_string(r);
        if (fwi_span_is(key, "_hidden"))
            node->hidden = fwi_span_is(value, "1");
        else if (fwi_span_is(key, "_t"))
            r->broken |= !parse_integers(value, node->pose.offset, 3);
        else if (fwi_span_is(key, "_r"))
            r->broken |= !parse_rotation(value, &node->pose);
    }
}

static bool is(const uint8_t *name, const char *wanted)
{
    return memcmp(name, wanted, 4) == 0;
}

/* Only the first frame of an animated node is read. */
static fwi_vox_node take_node(reader *r, const uint8_t *name)
{
    fwi_vox_node node = {.id = take_word(r), .pose = FWI_VOX_UNMOVED, .layer = UINT32_MAX};
    take_attributes(r, &node);
    if (is(name, "nTRN")) {
        node.child_count = 1;
        node.children = take(r, 8); /* and a reserved word */
        node.layer = take_word(r);
        if (take_word(r) > 0)
            take_attributes(r, &node);
    } else if (!is(name, "LAYR")) {
        node.is_shape = is(name, "nSHP");
        const uint32_t count = take_word(r);
        node.child_count = node.is_shape && count > 1 ? 1 : count;
        node.children = take(r, 4 * (uint64_t)node.child_count);
    }
    return node;
}

/* A cube of six levels without its black, then ramps of the levels between: red to grey. */
static void make_default_palette(uint8_t palette[256][4])
{
    for (int i = 0; i < 215; i++) {
        const int steps[3] = {i / 36, i / 6 % 6, i % 6};
        for (int c = 0; c < 3; c++)
            palette[1 + i][c] = (uint8_t)(0xff - 0x33 * steps[c]);
    }
    for (int i = 0; i < 40; i++) {
        const int ramp = i / 10, level = 14 - i % 10 - i % 10 / 2;
        for (int c = 0; c < 3; c++)
            palette[216 + i][c] = (uint8_t)(ramp == c || ramp == 3 ? 0x11 * level : 0);
    }
    for (int i = 1; i < 256; i++)
        palette[i][3] = 255;
}

typedef struct parser {
    const char *path;
    const fw_allocator *allocator;
    fwi_vox_scene *scene;
    uint32_t size[3]; /* for the next model */
    uint64_t unpacked_voxels;
    fw_error *error;
} parser;

static fw_result append(const parser *p, fwi_buffer *table, uint32_t *count, const void *entry,
                        size_t size)
{
    if (*count == MAX_ENTRIES)
        return FWI_FAIL(p->error, FW_ERROR_LIMIT,
                        "%s: is over the limit of %d models, nodes or layers", p->path,
                        MAX_ENTRIES);
    if (!fwi_reserve(p->allocator, table, (*count + 1) * size))
        return FWI_NO_MEMORY(p->error, p->path);
    memcpy((char *)table->data + (*count)++ * size, entry, size);
    return FW_OK;
}

/* Lists the cells that are not empty. In the grid, x changes fastest and z slowest. */
static fw_result add_grid(parser *p, const uint32_t size[3], const uint8_t *grid, size_t cells)
{
    fwi_vox_model model = {.size = {size[0], size[1], size[2]}};
    for (size_t i = 0; i < cells; i++)
        model.count += grid[i] != 0;
    p->unpacked_voxels += model.count;
    if (p->unpacked_voxels > FW_MAX_VOX_VOXELS)
        return FWI_FAIL(p->error, FW_ERROR_LIMIT,
                        "%s: its TDCZ chunks are over the limit of %d voxels", p->path,
                        FW_MAX_VOX_VOXELS);
    model.voxels = model.unpacked = fwi_alloc(p->allocator, 4 * (size_t)model.count);
    if (!model.unpacked)
        return FWI_NO_MEMORY(p->error, p->path);

    uint8_t *next = model.unpacked;
    for (size_t i = 0; i < cells; i++) {
        if (!grid[i])
            continue;
        *next++ = (uint8_t)(i % size[0]);
        *next++ = (uint8_t)(i / size[0] % size[1]);
        *next++ = (uint8_t)(i / size[0] / size[1]);
        *next++ = grid[i];
    }
    const fw_result result =
        append(p, &p->scene->models, &p->scene->model_count, &model, sizeof model);
    if (result != FW_OK)
        fwi_free(*p->allocator, model.unpacked);
    return result;
}

/* Teardown's tools write this in place of XYZI: a size, and a colour for each cell, through zlib.
 */
static fw_result take_compressed_model(parser *p, reader *r)
{
    uint32_t size[3];
    for (int i = 0; i < 3; i++) {
        size[i] = take_word(r);
        if (size[i] > LONGEST_SIDE)
            return FWI_FAIL(p->error, FW_ERROR_LIMIT,
                            "%s: a TDCZ chunk is over the limit of %d cells a side", p->path,
                            LONGEST_SIDE);
    }
    const size_t cells = (size_t)size[0] * size[1] * size[2];
    uint8_t *grid = fwi_alloc(p->allocator, cells);
    uLongf unpacked = (uLongf)cells;
    const int status = grid ? uncompress(grid, &unpacked, r->at, (uLong)r->left) : Z_MEM_ERROR;
    fw_result result = FW_OK;
    if (status == Z_MEM_ERROR)
        result = FWI_NO_MEMORY(p->error, p->path);
    else if (status == Z_OK && unpacked == cells)
        result = add_grid(p, size, grid, cells);
    else
        r->broken = true;
    fwi_free(*p->allocator, grid);
    return result;
}

static fw_result parse_chunk(parser *p, const uint8_t *name, reader *r)
{
    fwi_vox_scene *s = p->scene;
    if (is(name, "SIZE")) {
        for (int i = 0; i < 3; i++)
            p->size[i] = take_word(r);
    } else if (is(name, "XYZI")) {
        fwi_vox_model model = {{p->size[0], p->size[1], p->size[2]}, take_word(r), NULL, NULL};
        model.voxels = take(r, 4 * (uint64_t)model.count);
        return append(p, &s->models, &s->model_count, &model, sizeof model);
    } else if (is(name, "TDCZ")) {
        return take_compressed_model(p, r);
    } else if (is(name, "RGBA")) {
        /* Colour 0 means empty, and is not stored. */
        const uint8_t *colours = take(r, 255 * sizeof *s->palette);
        for (size_t i = 1; colours && i < 256; i++)
            memcpy(s->palette[i], colours + 4 * (i - 1), 4);
    } else if (is(name, "nTRN") || is(name, "nGRP") || is(name, "nSHP")) {
        const fwi_vox_node node = take_node(r, name);
        return append(p, &s->nodes, &s->node_count, &node, sizeof node);
    } else if (is(name, "LAYR")) {
        const fwi_vox_node layer = take_node(r, name);
        if (layer.hidden)
            return append(p, &s->hidden_layers, &s->hidden_layer_count, &layer.id, sizeof layer.id);
    }
    return FW_OK;
}

/* Also serves for nodes, which start with their id. */
static int compare_ids(const void *a, const void *b)
{
    const uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

static fw_result parse_chunks(parser *p, reader *r, const uint8_t *file_start)
{
    while (r->left > 0 && !r->broken) {
        const uint8_t *name = take(r, 4);
        const uint32_t size = take_word(r);
        const uint32_t children_size = take_word(r);
        reader chunk = {take(r, size), size, false};
        (void)take(r, children_size);
        if (r->broken)
            break;
        const fw_result result = parse_chunk(p, name, &chunk);
        if (chunk.broken)
            return FWI_FAIL(p->error, FW_ERROR_FORMAT, "%s: the %.4s chunk at byte %td is damaged",
                            p->path, (const char *)name, name - file_start);
        if (result != FW_OK)
            return result;
    }
    return r->broken ? FWI_FAIL(p->error, FW_ERROR_FORMAT, "%s: the file is truncated", p->path)
                     : FW_OK;
}

fw_result fwi_vox_scene_parse(const fwi_contents *file, const fw_allocator *allocator,
                              fwi_vox_scene *scene, fw_error *error)
{
    if (memcmp(file->bytes, "VOX ", file->size < 4 ? file->size : 4) != 0)
        return FWI_FAIL(error, FW_ERROR_FORMAT, "%s: is not a MagicaVoxel file", file->path);
    reader r = {file->bytes, file->size, false};
    (void)take(&r, 4);
    const uint32_t version = take_word(&r);
    const uint8_t *name = take(&r, 4);
    const uint32_t size = take_word(&r);
    const uint32_t children_size = take_word(&r);
    (void)take(&r, size);
    if (!r.broken && version != 150 && version != 200)
        return FWI_FAIL(error, FW_ERROR_FORMAT, "%s: .vox version %u is neither 150 nor 200",
                        file->path, version);
    if (!r.broken && !is(name, "MAIN"))
        return FWI_FAIL(error, FW_ERROR_FORMAT, "%s: has no MAIN chunk", file->path);
    r.broken |= children_size > r.left;
    r.left = children_size;

    make_default_palette(scene->palette);
    parser p = {.path = file->path, .allocator = allocator, .scene = scene, .error = error};
    const fw_result result = parse_chunks(&p, &r, file->bytes);
    if (scene->node_count)
        qsort(scene->nodes.data, scene->node_count, sizeof(fwi_vox_node), compare_ids);
    if (scene->hidden_layer_count)
        qsort(scene->hidden_layers.data, scene->hidden_layer_count, sizeof(uint32_t), compare_ids);
    return result;
}

void fwi_vox_scene_release(fwi_vox_scene *scene, const fw_allocator *allocator)
{
    const fwi_vox_model *models = scene->models.data;
    for (uint32_t i = 0; i < scene->model_count; i++)
        fwi_free(*allocator, models[i].unpacked);
    fwi_free(*allocator, scene->models.data);
    fwi_free(*allocator, scene->nodes.data);
    fwi_free(*allocator, scene->hidden_layers.data);
}

const fwi_vox_node *fwi_vox_find_node(const fwi_vox_scene *scene, uint32_t id)
{
    return bsearch(&id, scene->nodes.data, scene->node_count, sizeof(fwi_vox_node), compare_ids);
}

bool fwi_vox_is_hidden(const fwi_vox_scene *scene, const fwi_vox_node *node)
{
    return node->hidden || (scene->hidden_layer_count &&
                            bsearch(&node->layer, scene->hidden_layers.data,
                                    scene->hidden_layer_count, sizeof(uint32_t), compare_ids));
}
