/* Finds the faces that are joined by their corners, and which of those pieces are closed. */
#include "base/hash.h"
#include "io/model/builder.h"

#include <meshoptimizer.h>

typedef struct piece {
    uint64_t rim; /* 0 if each edge is also walked the other way */
    bool cut_out;
} piece;

static uint32_t root_of(fwi_model_face *faces, uint32_t face)
{
    while (faces[face].piece != face) {
        faces[face].piece = faces[faces[face].piece].piece;
        face = faces[face].piece;
    }
    return face;
}

/* `points` numbers the distinct positions in the order of their first use. */
static void join(fwi_model_builder *builder, const uint32_t *points, uint32_t *first_faces)
{
    uint32_t seen = 0;
    for (uint32_t face = 0; face < builder->count; face++) {
        builder->faces[face].piece = face;
        for (size_t k = 0; k < 3; k++) {
            const uint32_t point = points[3 * (size_t)face + k];
            if (point == seen)
                first_faces[seen++] = face;
            const uint32_t a = root_of(builder->faces, face);
            const uint32_t b = root_of(builder->faces, first_faces[point]);
            builder->faces[a > b ? a : b].piece = a > b ? b : a;
        }
    }
}

static void choose_sides(fwi_model_builder *builder, const uint32_t *points, piece *pieces)
{
    for (uint32_t i = 0; i < builder->count; i++) {
        fwi_model_face *face = &builder->faces[i];
        face->piece = root_of(builder->faces, i);
        pieces[face->piece].cut_out |= face->cut_out;
        for (size_t k = 0; k < 3; k++) {
            const uint64_t a = points[3 * (size_t)i + k], b = points[3 * (size_t)i + (k + 1) % 3];
            pieces[face->piece].rim += fwi_mix(a << 32 | b) - fwi_mix(b << 32 | a);
        }
    }
    /* Leaves get backs whatever their material says: OBJ has no flag, and converters drop it. */
    for (fwi_model_face *face = builder->faces; face < builder->faces + builder->count; face++) {
        const piece *p = &pieces[face->piece];
        face->two_sided = (p->cut_out && face->texture != FWI_NO_TEXTURE) ||
                          (face->two_sided && (p->rim != 0 || p->cut_out));
    }
}

bool fwi_builder_find_pieces(fwi_model_builder *builder)
{
    const fw_allocator *allocator = &builder->load->allocator;
    const size_t corners = 3 * (size_t)builder->count;
    uint32_t *points = fwi_alloc(allocator, 2 * corners * sizeof *points);
    piece *pieces = fwi_alloc_zeroed(allocator, builder->count * sizeof *pieces);
    const bool done = points && pieces;
    if (done) {
        const struct meshopt_Stream positions = {builder->corners->position,
                                                 sizeof builder->corners->position,
                                                 sizeof *builder->corners};
        meshopt_generateVertexRemapMulti(points, NULL, corners, corners, &positions, 1);
        join(builder, points, points + corners);
        choose_sides(builder, points, pieces);
    }
    fwi_free(*allocator, pieces);
    fwi_free(*allocator, points);
    return done;
}
