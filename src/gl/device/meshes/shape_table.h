/*
 * The faces of all shapes, as block_shapes.glsl reads them. They follow the blocks' materials in
 * the same texture, and each takes a slot of the size that a block does.
 */
#ifndef FWI_GL_SHAPE_TABLE_H
#define FWI_GL_SHAPE_TABLE_H

#include <farwood/blocks.h>

enum { FWI_GL_SLOT_TEXELS = 16 };

typedef uint8_t fwi_gl_slot[FWI_GL_SLOT_TEXELS][4];

/* Types that share their geometry share its slots. */
typedef struct fwi_gl_shape_table {
    struct fwi_gl_shape_user *users; /* the types that have faces, sorted by geometry */
    uint32_t user_count;
    uint64_t slot_count; /* with those of the blocks */
} fwi_gl_shape_table;

/* Counts the slots. False when out of memory. Otherwise, free `users` when done. */
bool fwi_gl_shape_table_plan(fwi_gl_shape_table *table, const fw_registry *registry,
                             const fw_allocator *allocator);

/* Writes the faces, and the last texel of each block's slot. */
void fwi_gl_shape_table_write(const fwi_gl_shape_table *table, const fw_registry *registry,
                              fwi_gl_slot *slots);

#endif
