#include "mesh/blocks/block_mesh.h"

#include "base/far_shading.h"
#include "base/maths.h"
#include "base/memory.h"

static uint32_t group_start(const fwi_quad_groups *found, unsigned face, unsigned look)
{
    return look   ? found->ends[face][look - 1]
           : face ? found->ends[face - 1][FWI_CUBE_LOOKS - 1]
                  : 0;
}

/* Runs the next statement with `quad` at each one of a face and a look. */
#define EACH_QUAD(mesher, face, look)                                                              \
    for (const fwi_quad *quad = (mesher)->quads + group_start(&(mesher)->found, face, look);       \
         quad < (mesher)->quads + (mesher)->found.ends[face][look]; quad++)

static unsigned octant_of(const fwi_quad *quad)
{
    return (quad->shape >> 4 & 1) | (quad->shape >> 13 & 2) | (quad->shape >> 7 & 4);
}

static unsigned group_of(const fwi_quad *quad, fw_block_look look)
{
    if (look != FW_LOOK_OPAQUE)
        return look == FW_LOOK_CROSS ? FWI_CROSS_GROUPS + octant_of(quad)
                                     : fwi_cut_out_group(quad->face, octant_of(quad));
    const uint32_t at = quad->shape >> 5 * (quad->face / 2);
    return fwi_opaque_group(quad->face, octant_of(quad)) +
           (quad->face & 1 ? ~at : at) % FWI_OCTANT / FWI_SLICE;
}

static unsigned shape_group(const fwi_shapes *shapes, const fwi_shaped_quad *quad)
{
    const fw_block_look look = shapes->registry->types[quad->block].look;
    if (look == FW_LOOK_TRANSLUCENT)
        return FWI_TRANSLUCENT_GROUP;
    return FWI_SHAPE_GROUPS + (look == FW_LOOK_OPAQUE ? 0u : FWI_OCTANTS) +
           octant_of(&(fwi_quad){.shape = quad->cell});
}

/* Translucent walls are cut into rows, and those that face along x into single faces. */
static uint32_t count_parts(const fwi_quad *quad)
{
    const uint32_t along = (quad->shape >> 15 & 31) + 1, up = (quad->shape >> 20 & 31) + 1;
    return quad->face <= FW_FACE_EAST ? along * up : quad->face <= FW_FACE_TOP ? 1 : up;
}

static void count_groups(fwi_block_mesher *m)
{
    uint32_t counts[FWI_GROUPS + 1] = {0};
    for (unsigned face = 0; face < FWI_SIDES; face++) {
        counts[fwi_cap_group(face)] = m->cap_counts[face];
        for (fw_block_look look = FW_LOOK_OPAQUE; look <= FW_LOOK_CUT_OUT; look++) {
            EACH_QUAD(m, face, look)
            {
                counts[group_of(quad, look)]++;
            }
        }
        EACH_QUAD(m, face, FW_LOOK_TRANSLUCENT)
        {
            counts[FWI_TRANSLUCENT_GROUP] += count_parts(quad);
        }
    }
    for (uint32_t i = group_start(&m->found, FWI_SIDES, 0); i < m->found.count; i++)
        counts[group_of(&m->quads[i], FW_LOOK_CROSS)]++;
    for (uint32_t i = 0; i < m->shapes.count; i++)
        counts[shape_group(&m->shapes, &fwi_shapes_quads(&m->shapes)[i])]++;
    for (uint32_t group = 0, next = 0; group <= FWI_GROUPS; next += counts[group++])
        m->groups.starts[group] = next;
}

static uint32_t count_cuts(uint32_t shape, uint32_t length_at, uint32_t longest)
{
    return (shape >> length_at & 31) / longest + 1;
}

/* Cuts up the quads that are too long, in place, from the last. */
static void shorten(fwi_block_mesher *m, uint32_t longest)
{
    uint32_t total = 0;
    for (const fwi_quad *quad = m->quads; quad < m->quads + m->found.count; quad++)
        total += count_cuts(quad->shape, 15, longest) * count_cuts(quad->shape, 20, longest);
    int group = FWI_SIDES * FWI_CUBE_LOOKS - 1;
    uint32_t from = m->found.count, to = m->found.count = total;
    for (; to > from; from--) {
        for (; group >= 0 && m->found.ends[group / FWI_CUBE_LOOKS][group % FWI_CUBE_LOOKS] == from;
             group--)
            m->found.ends[group / FWI_CUBE_LOOKS][group % FWI_CUBE_LOOKS] = to;
        const fwi_quad whole = m->quads[from - 1];
        const uint32_t last_u = whole.shape >> 15 & 31, last_v = whole.shape >> 20 & 31;
        for (uint32_t v = 0; v <= last_v; v += longest) {
            for (uint32_t u = 0; u <= last_u; u += longest)
                m->quads[--to] = fwi_quad_part(whole, u, v, fwi_minu(last_u + 1 - u, longest),
                                               fwi_minu(last_v + 1 - v, longest));
        }
    }
}

fwi_block_mesher *fwi_block_mesher_create(const fw_allocator *allocator)
{
    fwi_block_mesher *mesher = fwi_alloc(allocator, sizeof *mesher);
    if (!mesher)
        return NULL;
    memset(&mesher->scratch, 0, sizeof mesher->scratch);
    mesher->shapes.memory = (fwi_buffer){0};
    fwi_light_solver_init(&mesher->solver);
    return mesher;
}

void fwi_block_mesher_destroy(fwi_block_mesher *mesher, const fw_allocator *allocator)
{
    if (!mesher)
        return;
    fwi_free(*allocator, mesher->shapes.memory.data);
    fwi_light_solver_trim(&mesher->solver, allocator);
    fwi_free(*allocator, mesher);
}

bool fwi_block_mesher_run(fwi_block_mesher *m, const fw_world *world, uint32_t level,
                          uint32_t longest, bool occlusion)
{
    const fwi_registry *registry = world->registry;
    const fwi_mesh_job job = {m->blocks,
                              registry->looks[level > 0],
                              registry->look_count,
                              .occlusion = occlusion && level < FWI_FIRST_FAR_LEVEL,
                              .shapes = &m->shapes,
                              .first_late_look = registry->first_late_look};
    fwi_shapes_begin(&m->shapes, &registry->shown);
    FWI_PICK_KERNEL(world->simd, fwi_quads_build)(&job, &m->scratch, m->quads, &m->found);
    if (!fwi_shapes_mesh(&job, &world->desc->allocator))
        return false;
    m->shading.occlusion = occlusion;
    m->shading.light = (fwi_chunk_light){
        .blocks = m->blocks, .types = registry->shown.types, .looks = registry->looks[level > 0]};
    if (longest < FWI_CHUNK)
        shorten(m, longest);
    for (size_t z = 0; z < FWI_CHUNK; z++)
        memcpy(&m->opaque[z * FWI_CHUNK], &m->scratch.rows.opaque[1][(z + 1) * FWI_PADDED + 1],
               FWI_CHUNK * sizeof *m->opaque);
    for (unsigned face = 0; face < FWI_SIDES; face++)
        m->cap_counts[face] = FWI_PICK_KERNEL(world->simd, fwi_block_cap)(m, face, m->caps[face]);
    count_groups(m);
    return true;
}

/* The layers of the padded chunk whose light its quads need. Empty if it has only caps. */
static fwi_cells find_lit_cells(const fwi_block_mesher *m, fwi_cells padded)
{
    uint32_t low = FWI_CHUNK, high = 0;
    for (const fwi_quad *quad = m->quads; quad < m->quads + m->found.count; quad++) {
        const fw_quad unpacked = fwi_quad_unpack(*quad);
        low = fwi_minu(low, unpacked.position[1]);
        high = fwi_maxu(high, (uint32_t)unpacked.position[1] + unpacked.size[1]);
    }
    for (uint32_t i = 0; i < m->shapes.count; i++) {
        const uint32_t y = fwi_shaped_quad_unpack(fwi_shapes_quads(&m->shapes)[i]).position[1];
        low = fwi_minu(low, y);
        high = fwi_maxu(high, y + 1);
    }
    padded.high[1] = padded.low[1] + high + 2;
    padded.low[1] += low;
    return padded;
}

/* Whether a lamp of a structure or a decorator shows. Far chunks are otherwise lit only near edits.
 */
static bool shows_generated_light(const fwi_block_mesher *m, const fw_world *world,
                                  const fwi_cells *cells)
{
    if (!world->generator->may_emit_light && !fwi_generator_emits(world->generator, cells))
        return false;
    for (const fwi_quad *quad = m->quads; quad < m->quads + m->found.count; quad++)
        if (fwi_light_of_color(world->registry->shown.types[fwi_quad_unpack(*quad).block].light))
            return true;
    return false;
}

fw_result fwi_block_mesher_light(fwi_block_mesher *m, const fw_world *snapshot,
                                 const fwi_cells *padded)
{
    const fwi_cells cells = find_lit_cells(m, *padded);
    if (fwi_cells_are_empty(&cells) ||
        (cells.level > 0 && !fwi_coarse_light_is_needed(snapshot, &cells) &&
         !shows_generated_light(m, snapshot, &cells)))
        return FW_OK;
    const fw_result result = fwi_light_solve(&m->solver, snapshot, &cells);
    if (result != FW_OK)
        return result;
    fwi_chunk_light *light = &m->shading.light;
    light->volume = &m->solver.volume;
    light->bottom = (int32_t)(cells.low[1] - padded->low[1]);
    const uint32_t uncut = m->found.count;
    fwi_quads_light(light, m->quads, &m->found, m->lights);
    if (m->found.count > uncut)
        count_groups(m);
    return FW_OK;
}

typedef struct writer {
    fwi_block_mesher *mesher;
    fw_mesh **meshes;
    fwi_quad_bounds bounds[FWI_OCTANTS + 1]; /* the last for translucent quads */
} writer;

/* `packed` is the entry of `quads` that the quad comes from, or NULL. */
static void write_quad(const writer *w, uint32_t index, fw_quad quad, const fwi_quad *packed)
{
    const uint32_t *starts = w->mesher->groups.starts, at = index % FWI_MESH_QUADS;
    fw_mesh *mesh = w->meshes[index / FWI_MESH_QUADS];
    for (unsigned corner = 0; mesh->lights && packed && corner < 4; corner++)
        mesh->lights[at][corner] =
            (uint16_t)(w->mesher->lights[packed - w->mesher->quads] >> 16 * corner);
    fwi_shade_quad(&w->mesher->shading,
                   index < starts[FWI_OPAQUE_GROUPS]    ? FWI_CAP_QUAD
                   : index < starts[FWI_CUT_OUT_GROUPS] ? FWI_OPAQUE_QUAD
                                                        : FWI_OTHER_QUAD,
                   &quad, mesh->lights ? mesh->lights[at] : NULL);
    mesh->quads[at] = quad;
}

static void widen(fwi_quad_bounds *bounds, const fw_quad *quad)
{
    for (int k = 0; k < 3; k++) {
        bounds->low[k] = (uint8_t)fwi_minu(bounds->low[k], quad->position[k]);
        bounds->high[k] =
            (uint8_t)fwi_maxu(bounds->high[k], (uint32_t)quad->position[k] + quad->size[k]);
    }
}

typedef struct placed {
    uint32_t place, index;
    fw_quad quad;
    const fwi_quad *packed;
} placed;

static int by_place(const void *left, const void *right)
{
    const placed *a = left, *b = right;
    return a->place != b->place ? (a->place > b->place) - (a->place < b->place)
                                : (a->index > b->index) - (a->index < b->index);
}

static bool write_translucent(writer *w, const fw_allocator *allocator, uint32_t *order)
{
    const fwi_block_mesher *m = w->mesher;
    const uint32_t count = fwi_group_size(&m->groups, FWI_TRANSLUCENT_GROUP);
    placed *parts = count ? fwi_alloc(allocator, count * sizeof *parts) : NULL;
    if (!parts)
        return count == 0;
    uint32_t n = 0;
    for (unsigned face = 0; face < FWI_SIDES; face++) {
        EACH_QUAD(m, face, FW_LOOK_TRANSLUCENT)
        {
            const fw_quad whole = fwi_quad_unpack(*quad);
            for (uint32_t i = 0; i < count_parts(quad); i++, n++) {
                fw_quad part = whole;
                part.position[1] = (uint16_t)(whole.position[1] + i % whole.size[1]);
                part.position[2] = (uint16_t)(whole.position[2] + i / whole.size[1]);
                part.size[1] = 1;
                part.size[2] = face <= FW_FACE_EAST ? 1 : whole.size[2];
                parts[n] = (placed){fwi_sort_key(&part, m->shapes.registry), n, part, quad};
            }
        }
    }
    for (uint32_t i = 0; i < m->shapes.count; i++) {
        const fwi_shaped_quad *packed = &fwi_shapes_quads(&m->shapes)[i];
        if (shape_group(&m->shapes, packed) != FWI_TRANSLUCENT_GROUP)
            continue;
        const fw_quad quad = fwi_shaped_quad_unpack(*packed);
        parts[n] = (placed){fwi_sort_key(&quad, m->shapes.registry), n, quad, NULL};
        n++;
    }
    qsort(parts, n, sizeof *parts, by_place);
    for (uint32_t i = 0; i < n; i++) {
        write_quad(w, m->groups.starts[FWI_TRANSLUCENT_GROUP] + i, parts[i].quad, parts[i].packed);
        widen(&w->bounds[FWI_OCTANTS], &parts[i].quad);
        order[i] = parts[i].place;
    }
    fwi_free(*allocator, parts);
    return true;
}

static void write_grouped(writer *w, uint32_t *next, const fwi_quad *packed, fw_block_look look)
{
    const fw_quad quad = fwi_quad_unpack(*packed);
    write_quad(w, next[group_of(packed, look)]++, quad, packed);
    widen(&w->bounds[octant_of(packed)], &quad);
}

static void write_others(writer *w)
{
    const fwi_block_mesher *m = w->mesher;
    uint32_t next[FWI_GROUPS];
    memcpy(next, m->groups.starts, sizeof next);
    for (unsigned face = 0; face < FWI_SIDES; face++) {
        for (uint32_t i = 0; i < m->cap_counts[face]; i++)
            write_quad(w, next[fwi_cap_group(face)]++, fwi_quad_unpack(m->caps[face][i]), NULL);
        for (fw_block_look look = FW_LOOK_OPAQUE; look <= FW_LOOK_CUT_OUT; look++) {
            EACH_QUAD(m, face, look)
            {
                write_grouped(w, next, quad, look);
            }
        }
    }
    for (uint32_t i = group_start(&m->found, FWI_SIDES, 0); i < m->found.count; i++)
        write_grouped(w, next, &m->quads[i], FW_LOOK_CROSS);
    for (uint32_t i = 0; i < m->shapes.count; i++) {
        const fwi_shaped_quad *packed = &fwi_shapes_quads(&m->shapes)[i];
        const unsigned group = shape_group(&m->shapes, packed);
        if (group == FWI_TRANSLUCENT_GROUP)
            continue;
        const fw_quad quad = fwi_shaped_quad_unpack(*packed);
        write_quad(w, next[group]++, quad, NULL);
        widen(&w->bounds[(group - FWI_SHAPE_GROUPS) % FWI_OCTANTS], &quad);
    }
}

static void keep_bounds(const writer *w, fwi_block_groups *groups)
{
    memcpy(groups->octants, w->bounds, sizeof groups->octants);
    groups->all = w->bounds[FWI_OCTANTS];
    for (const fwi_quad_bounds *b = w->bounds; b < w->bounds + FWI_OCTANTS; b++) {
        for (int k = 0; k < 3; k++) {
            groups->all.low[k] = (uint8_t)fwi_minu(groups->all.low[k], b->low[k]);
            groups->all.high[k] = (uint8_t)fwi_maxu(groups->all.high[k], b->high[k]);
        }
    }
}

fw_mesh *fwi_block_mesher_finish(fwi_block_mesher *m, const fw_world *world,
                                 const fwi_footprint *footprint, const fwi_cells *cells,
                                 uint32_t *out_order)
{
    const fw_allocator *allocator = &world->desc->allocator;
    writer w = {.mesher = m};
    for (size_t i = 0; i < FWI_COUNT(w.bounds); i++)
        memset(w.bounds[i].low, FWI_CHUNK, sizeof w.bounds[i].low);
    const uint32_t count = m->groups.starts[FWI_GROUPS];
    fw_mesh *meshes[FWI_MOST_MESHES];
    w.meshes = meshes;
    fw_mesh *first = NULL, **link = &first;
    for (uint32_t done = 0; done < count; done += FWI_MESH_QUADS, link = &(*link)->next) {
        *link = fwi_mesh_of_quads(allocator, fwi_minu(count - done, FWI_MESH_QUADS),
                                  fw_world_registry(world), m->shading.light.volume != NULL);
        if (!*link) {
            fwi_mesh_destroy(allocator, first);
            return NULL;
        }
        w.meshes[done / FWI_MESH_QUADS] = *link;
    }
    fwi_shading_begin(&m->shading, world, footprint, cells);
    write_others(&w);
    if (!write_translucent(&w, allocator, out_order)) {
        fwi_mesh_destroy(allocator, first);
        return NULL;
    }
    for (fw_mesh *mesh = first; mesh && m->shading.needs_lights; mesh = mesh->next)
        fwi_mesh_show_lights(mesh);
    keep_bounds(&w, &m->groups);
    return first;
}
