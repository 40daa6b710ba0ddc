/* Faces are gathered first and made afterwards, since they may come before the vertices and the
 * materials that they name. */
#include "io/model/obj/obj_file.h"

#include "base/error.h"
#include "io/model/obj/obj_lines.h"
#include "io/model/obj/obj_materials.h"
#include "io/model/polygon.h"
#include "io/model/source_files.h"
#include "io/text/number.h"

#define NO_INDEX UINT32_MAX

/* In the order in which a face's corner names them. */
typedef enum vertex_kind { POSITION, UV, NORMAL, VERTEX_KINDS } vertex_kind;

typedef struct vertex {
    float values[3];
    float colour[3]; /* of a position; negative if it has none */
} vertex;

typedef struct corner {
    uint32_t indices[VERTEX_KINDS];
} corner;

typedef struct polygon {
    fwi_span material;
    uint32_t first_corner, corner_count;
    uint32_t line;
} polygon;

typedef struct list {
    fwi_buffer buffer;
    uint32_t count;
} list;

typedef struct reader {
    fwi_model_builder *builder;
    fw_error *error;
    uint32_t line;
    fwi_span material; /* of the faces that follow */
    fwi_mtl_set materials;
    list vertices[VERTEX_KINDS], corners, polygons;
    uint32_t triangles;
    fwi_buffer outline; /* the corners of the polygon that is being cut */
} reader;

static fw_result append(const reader *r, list *to, const void *item, size_t size)
{
    if (!fwi_reserve(&r->builder->load->allocator, &to->buffer, (to->count + 1) * size))
        return FWI_NO_MEMORY(r->error, r->builder->path);
    memcpy((char *)to->buffer.data + to->count++ * size, item, size);
    return FW_OK;
}

/* After a position may come a weight, which only curves use, or a colour with or without alpha. */
static fw_result parse_vertex(reader *r, vertex_kind kind, fwi_span statement, fwi_span rest)
{
    float numbers[7] = {0};
    const int count = fwi_obj_take_numbers(&rest, numbers, FWI_COUNT(numbers));
    if ((rest.length > 0 && rest.text[0] != '#') || (kind == POSITION && (count < 3 || count == 5)))
        return FWI_FAIL(r->error, FW_ERROR_FORMAT,
                        "%s:%u: \"%.*s\" is no vertex: a number is missing or wrong",
                        r->builder->path, r->line, FWI_SHOWN(statement));
    vertex added;
    for (int i = 0; i < 3; i++) {
        added.values[i] = numbers[i];
        added.colour[i] = count >= 6 ? fmaxf(numbers[3 + i], 0) : -1;
    }
    return append(r, &r->vertices[kind], &added, sizeof added);
}

/* Indices count from 1, or back from the last of `count` vertices so far. */
static bool parse_index(fwi_span text, uint32_t count, uint32_t *out_index)
{
    const bool backward = text.length > 0 && text.text[0] == '-';
    uint64_t number = 0;
    if (text.length > 0 && !fwi_number_parse_whole(fwi_span_from(text, backward), &number))
        return false;
    if (number == 0 || number > (backward ? count : NO_INDEX))
        *out_index = NO_INDEX;
    else
        *out_index = (uint32_t)(backward ? count - number : number - 1);
    return true;
}

static fw_result parse_corner(reader *r, fwi_span word)
{
    corner added;
    fwi_span rest = word;
    for (int kind = 0; kind < VERTEX_KINDS; kind++) {
        const size_t slash = fwi_span_find(rest, "/");
        if (!parse_index(fwi_span_before(rest, slash), r->vertices[kind].count,
                         &added.indices[kind]))
            return FWI_FAIL(r->error, FW_ERROR_FORMAT, "%s:%u: \"%.*s\" is no corner of a face",
                            r->builder->path, r->line, FWI_SHOWN(word));
        rest = fwi_span_from(rest, slash + 1);
    }
    return append(r, &r->corners, &added, sizeof added);
}

static fw_result parse_face(reader *r, fwi_span rest)
{
    polygon added = {r->material, r->corners.count, 0, r->line};
    rest = fwi_span_before(rest, fwi_span_find(rest, "#"));
    for (; rest.length > 0; added.corner_count++) {
        if (added.corner_count == FWI_MAX_POLYGON_CORNERS)
            return FWI_FAIL(r->error, FW_ERROR_LIMIT,
                            "%s:%u: a face is over the limit of %d corners", r->builder->path,
                            r->line, FWI_MAX_POLYGON_CORNERS);
        const fw_result result = parse_corner(r, fwi_obj_take_word(&rest));
        if (result != FW_OK)
            return result;
    }
    if (added.corner_count < 3)
        return FW_OK;
    r->triangles += added.corner_count - 2;
    const fw_result result = fwi_builder_check_count(r->builder, r->triangles, r->error);
    return result == FW_OK ? append(r, &r->polygons, &added, sizeof added) : result;
}

/* A "#" in a name, as in "Material #25", starts no comment. */
static fw_result parse_statement(reader *r, fwi_span statement)
{
    static const char *const vertex_keywords[VERTEX_KINDS] = {"v", "vt", "vn"};
    fwi_span rest = statement;
    const fwi_span keyword = fwi_obj_take_word(&rest);
    for (vertex_kind kind = POSITION; kind < VERTEX_KINDS; kind++)
        if (fwi_span_is(keyword, vertex_keywords[kind]))
            return parse_vertex(r, kind, statement, rest);
    if (fwi_span_is(keyword, "f"))
        return parse_face(r, rest);
    if (fwi_span_is(keyword, "usemtl"))
        r->material = fwi_obj_unquote(rest);
    else if (fwi_span_is(keyword, "mtllib") && !fwi_mtl_add_libraries(&r->materials, rest))
        return FWI_NO_MEMORY(r->error, r->builder->path);
    return FW_OK;
}

/* NULL if the corner names none, or one that is not there. */
static const vertex *find_vertex(const reader *r, const corner *c, vertex_kind kind)
{
    const list *all = &r->vertices[kind];
    return c->indices[kind] < all->count ? (const vertex *)all->buffer.data + c->indices[kind]
                                         : NULL;
}

/* Vertex colours are sRGB. They or a colour map replace Kd, which exporters then leave grey. */
static fwi_input_vertex make_vertex(const reader *r, const corner *c,
                                    const fwi_mtl_material *material, bool textured)
{
    const vertex *position = find_vertex(r, c, POSITION), *uv = find_vertex(r, c, UV),
                 *normal = find_vertex(r, c, NORMAL);
    const bool colour_mapped = textured && material->colour_map.file.length > 0;
    fwi_input_vertex made = {0};
    for (int i = 0; i < 3; i++) {
        made.position[i] = position->values[i];
        made.normal[i] = normal ? normal->values[i] : 0;
        made.colour[i] = position->colour[i] >= 0 ? position->colour[i]
                         : colour_mapped          ? 1
                                                  : fwi_srgb_from_linear(material->colour[i]);
    }
    const fwi_mtl_map *map = fwi_mtl_leading_map(material);
    for (int i = 0; i < 2 && uv; i++)
        made.uv[i] = (double)uv->values[i] * map->scale[i] + map->offset[i];
    made.uv[1] = 1 - made.uv[1]; /* the file's v points up */
    return made;
}

static fw_result add_polygon(reader *r, const polygon *p, const fwi_mtl_material *material)
{
    const corner *corners = (const corner *)r->corners.buffer.data + p->first_corner;
    if (!fwi_reserve(&r->builder->load->allocator, &r->outline,
                     p->corner_count * sizeof(fwi_polygon_corner)))
        return FWI_NO_MEMORY(r->error, r->builder->path);
    fwi_polygon_corner *outline = r->outline.data;
    fwi_model_face face = {.texture = material->texture};
    for (uint32_t i = 0; i < p->corner_count; i++) {
        const vertex *position = find_vertex(r, &corners[i], POSITION);
        if (!position)
            return FWI_FAIL(r->error, FW_ERROR_FORMAT, "%s:%u: a face has an index out of range",
                            r->builder->path, p->line);
        memcpy(outline[i].position, position->values, sizeof position->values);
        if (!find_vertex(r, &corners[i], UV))
            face.texture = FWI_NO_TEXTURE;
    }

    fwi_polygon_triangulate(outline, p->corner_count);
    for (uint32_t i = 0; i + 2 < p->corner_count; i++) {
        fwi_input_vertex vertices[3];
        for (int k = 0; k < 3; k++)
            vertices[k] = make_vertex(r, &corners[outline[i].triangle[k]], material,
                                      face.texture != FWI_NO_TEXTURE);
        if (!fwi_builder_add(r->builder, vertices, face))
            return FWI_FAIL(r->error, FW_ERROR_FORMAT,
                            "%s:%u: a face has a corner that is not finite", r->builder->path,
                            p->line);
    }
    return FW_OK;
}

static fw_result add_polygons(reader *r)
{
    fw_result result =
        fwi_builder_reserve(r->builder, r->triangles, r->materials.material_count, r->error);
    const polygon *polygons = r->polygons.buffer.data;
    fwi_mtl_material material;
    for (uint32_t i = 0; i < r->polygons.count && result == FW_OK; i++) {
        const fwi_span name = polygons[i].material;
        const bool changed = i == 0 || !fwi_obj_same_name(name, polygons[i - 1].material);
        if (changed && !fwi_mtl_use(&r->materials, name, &material))
            return FWI_NO_MEMORY(r->error, r->builder->path);
        result = add_polygon(r, &polygons[i], &material);
    }
    return result;
}

fw_result fwi_obj_read(fwi_model_builder *builder, fw_error *error)
{
    const fw_allocator allocator = builder->load->allocator;
    char *text;
    fw_result result = fwi_model_read_text(builder->path, &allocator, &text, error);
    if (result != FW_OK)
        return result;
    reader r = {
        .builder = builder, .error = error, .material = {"", 0}, .materials.builder = builder};
    for (char *next = text; *next && result == FW_OK;)
        result = parse_statement(&r, fwi_obj_take_statement(&next, &r.line));
    if (result == FW_OK)
        result = add_polygons(&r);

    fwi_mtl_release(&r.materials);
    for (int kind = 0; kind < VERTEX_KINDS; kind++)
        fwi_free(allocator, r.vertices[kind].buffer.data);
    fwi_free(allocator, r.corners.buffer.data);
    fwi_free(allocator, r.polygons.buffer.data);
    fwi_free(allocator, r.outline.data);
    fwi_free(allocator, text);
    return result;
}
