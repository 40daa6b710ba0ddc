#include "plain_liquids.h"

#include <stdlib.h>
#include <string.h>

enum { POURING = 8, SOURCE = 9, NO_LINK = -1, MARGIN = 2 };

typedef struct cell {
    uint16_t block;
    int16_t link;    /* the face towards the cell that brings the sea */
    uint8_t through; /* the strength of a flow through a shape */
    uint8_t waited;
    bool submerged;
} cell;

typedef struct update {
    ptrdiff_t at;
    cell cell;
} update;

struct plain_liquids {
    const fw_registry *registry;
    fw_block_box box;
    uint16_t sea; /* air if there is none */
    int32_t sea_level;
    ptrdiff_t size[3], count, towards[6];
    cell *cells;
    uint16_t *generated, *read;
    bool *is_queued, *is_cut;
    ptrdiff_t *queue, queued;
    update *updates, *landings;
    fw_edit *edits;
    size_t edit_capacity;
};

/* A liquid's source block, and how much of it there is. */
typedef struct fluid {
    uint16_t id;
    int strength;
} fluid;

static void *array_of(ptrdiff_t count, size_t size)
{
    void *array = calloc((size_t)count, size);
    if (!array)
        abort();
    return array;
}

static void read_box(const plain_liquids *p, const fw_world *world, uint16_t *out)
{
    if (fw_world_blocks(world, p->box, out, NULL) != FW_OK)
        abort();
}

plain_liquids *plain_liquids_create(const fw_world *world, fw_block_box box)
{
    plain_liquids *p = array_of(1, sizeof *p);
    const fw_level sea = fw_world_description(world)->sea_level;
    const ptrdiff_t x = box.high.x - box.low.x + 1, y = box.high.y - box.low.y + 1,
                    z = box.high.z - box.low.z + 1, count = x * y * z;
    *p = (plain_liquids){fw_world_registry(world),
                         box,
                         .sea_level = sea.enabled ? (int32_t)sea.height : 0,
                         .size = {x, y, z},
                         .count = count,
                         .towards = {-1, 1, -x, x, -x * y, x * y},
                         .cells = array_of(count, sizeof(cell)),
                         .generated = array_of(count, sizeof(uint16_t)),
                         .read = array_of(count, sizeof(uint16_t)),
                         .is_queued = array_of(count, sizeof(bool)),
                         .is_cut = array_of(count, sizeof(bool)),
                         .queue = array_of(count, sizeof(ptrdiff_t)),
                         .updates = array_of(count, sizeof(update)),
                         .landings = array_of(count, sizeof(update))};
    if (sea.enabled)
        fw_world_find_block(world, "water", &p->sea);
    read_box(p, world, p->generated);
    for (ptrdiff_t at = 0; at < count; at++)
        p->cells[at] = (cell){p->generated[at], .link = NO_LINK};
    return p;
}

void plain_liquids_destroy(plain_liquids *p)
{
    if (!p)
        return;
    void *const arrays[] = {p->cells, p->generated, p->read,     p->is_queued, p->is_cut,
                            p->queue, p->updates,   p->landings, p->edits,     p};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free(arrays[i]);
}

static fw_block_place place_of(const plain_liquids *p, ptrdiff_t at)
{
    return (fw_block_place){p->box.low.x + (int32_t)(at % p->size[0]),
                            p->box.low.y + (int32_t)(at / p->size[0] % p->size[1]),
                            p->box.low.z + (int32_t)(at / p->size[0] / p->size[1])};
}

static void enqueue(plain_liquids *p, ptrdiff_t at)
{
    if (!p->is_queued[at])
        p->queue[p->queued++] = at;
    p->is_queued[at] = true;
}

static void enqueue_around(plain_liquids *p, ptrdiff_t at)
{
    for (int z = -1; z <= 1; z++)
        for (int y = -1; y <= 1; y++)
            for (int x = -1; x <= 1; x++)
                enqueue(p, at + x + y * p->towards[FW_FACE_TOP] + z * p->towards[FW_FACE_SOUTH]);
}

void plain_liquids_read(plain_liquids *p, const fw_world *world, bool disturbs)
{
    read_box(p, world, p->read);
    for (ptrdiff_t at = 0; at < p->count; at++) {
        if (disturbs && p->cells[at].block != p->read[at])
            enqueue_around(p, at);
        p->cells[at].block = p->read[at];
    }
}

size_t plain_liquids_compare(const plain_liquids *p, const fw_world *world,
                             fw_block_place *out_first)
{
    read_box(p, world, p->read);
    size_t count = 0;
    for (ptrdiff_t at = 0; at < p->count; at++)
        if (p->cells[at].block != p->read[at] && count++ == 0)
            *out_first = place_of(p, at);
    return count;
}

static const fw_block_type *type_at(const plain_liquids *p, ptrdiff_t at)
{
    return &p->registry->types[p->cells[at].block];
}

static bool gives_way(const plain_liquids *p, ptrdiff_t at)
{
    const fw_block_type *type = type_at(p, at);
    return p->cells[at].block == FW_AIR || type->liquid || (type->fragile && !type->fluid);
}

static bool soaks(const plain_liquids *p, ptrdiff_t at)
{
    return !gives_way(p, at) && type_at(p, at)->waterlogged != FW_NO_BLOCK &&
           type_at(p, at)->shape != FW_BLOCK_PANE;
}

static uint16_t soaked_by(const plain_liquids *p, ptrdiff_t at)
{
    return p->registry->types[type_at(p, at)->waterlogged].fluid;
}

static fluid fluid_at(const plain_liquids *p, ptrdiff_t at)
{
    const fw_block_type *type = type_at(p, at);
    if (type->shape == FW_BLOCK_PANE)
        return (fluid){0};
    if (p->cells[at].through && soaks(p, at))
        return (fluid){soaked_by(p, at), p->cells[at].through};
    return (fluid){type->fluid, type->fluid_falling                    ? POURING
                                : type->fluid_level == FW_SOURCE_LEVEL ? SOURCE
                                                                       : type->fluid_level};
}

static bool has_opening(const plain_liquids *p, ptrdiff_t at, int face)
{
    return gives_way(p, at) ||
           (soaks(p, at) &&
            !(fw_block_variant(p->registry, p->cells[at].block, NULL)->full_sides >> face & 1));
}

static bool is_open(const plain_liquids *p, ptrdiff_t at, int face)
{
    return has_opening(p, at, face) && has_opening(p, at + p->towards[face], face ^ 1);
}

static bool admits(const plain_liquids *p, ptrdiff_t at, uint16_t liquid)
{
    const fluid f = fluid_at(p, at);
    return f.strength ? f.id == liquid : !soaks(p, at) || soaked_by(p, at) == liquid;
}

static bool drains(const plain_liquids *p, ptrdiff_t at, uint16_t liquid)
{
    return is_open(p, at, FW_FACE_BOTTOM) && admits(p, at + p->towards[FW_FACE_BOTTOM], liquid);
}

static bool is_supported(const plain_liquids *p, ptrdiff_t at, uint16_t liquid)
{
    return !drains(p, at, liquid) ||
           fluid_at(p, at + p->towards[FW_FACE_BOTTOM]).strength == SOURCE;
}

static bool holds_sea(const plain_liquids *p, ptrdiff_t at)
{
    return p->sea != FW_AIR && fluid_at(p, at).id == p->sea;
}

static bool is_generated_sea(const plain_liquids *p, ptrdiff_t at)
{
    return p->sea != FW_AIR && p->generated[at] == p->sea && place_of(p, at).y < p->sea_level;
}

static bool is_root(const plain_liquids *p, ptrdiff_t at)
{
    return is_generated_sea(p, at) && holds_sea(p, at) && fluid_at(p, at).strength == SOURCE;
}

static bool share_a_chunk(const plain_liquids *p, ptrdiff_t a, ptrdiff_t b)
{
    const fw_block_place i = place_of(p, a), j = place_of(p, b);
    return i.x >> 5 == j.x >> 5 && i.z >> 5 == j.z >> 5 &&
           (i.y - p->sea_level) >> 5 == (j.y - p->sea_level) >> 5;
}

/* With `sees_cuts`, a link that is lost in this step is gone already, within one chunk. */
static bool is_supplied_from(const plain_liquids *p, ptrdiff_t at, int face, bool sees_cuts)
{
    const ptrdiff_t other = at + p->towards[face];
    const bool is_lost = sees_cuts && p->is_cut[other] && share_a_chunk(p, at, other);
    return holds_sea(p, other) && is_open(p, at, face) &&
           ((p->cells[other].link != NO_LINK && !is_lost) || is_root(p, other));
}

/* The cells that are cut off join the queue, so that their own dependants get their turn. */
static void cut_links(plain_liquids *p)
{
    for (ptrdiff_t i = 0, count = p->queued; i < count; i++) {
        const ptrdiff_t at = p->queue[i];
        const int link = p->cells[at].link;
        p->is_cut[at] =
            link != NO_LINK && !(holds_sea(p, at) && is_supplied_from(p, at, link, false));
    }
    ptrdiff_t count = 0;
    for (ptrdiff_t i = 0; i < p->queued; i++)
        if (p->is_cut[p->queue[i]])
            p->updates[count++].at = p->queue[i];
    for (ptrdiff_t i = 0; i < count; i++) {
        for (int face = 0; face < 6; face++) {
            const ptrdiff_t at = p->updates[i].at, other = at + p->towards[face];
            if (p->cells[other].link == (face ^ 1) && !p->is_cut[other] &&
                share_a_chunk(p, at, other)) {
                p->is_cut[other] = true;
                p->updates[count++].at = other;
                enqueue(p, other);
            }
        }
    }
}

static int find_supplier(const plain_liquids *p, ptrdiff_t at)
{
    static const int faces[] = {FW_FACE_TOP,   FW_FACE_WEST,  FW_FACE_EAST,
                                FW_FACE_NORTH, FW_FACE_SOUTH, FW_FACE_BOTTOM};
    if (p->sea == FW_AIR || p->is_cut[at] || place_of(p, at).y >= p->sea_level ||
        !admits(p, at, p->sea) || is_root(p, at))
        return NO_LINK;
    for (int face = 0; face < 6; face++) {
        const ptrdiff_t other = at + p->towards[face];
        if (p->cells[other].link == (face ^ 1) && holds_sea(p, other) &&
            !(p->is_cut[other] && share_a_chunk(p, at, other)))
            return NO_LINK;
    }
    for (int k = 0; k < 6; k++)
        if (is_supplied_from(p, at, faces[k], true))
            return faces[k];
    return NO_LINK;
}

static int thinner(const plain_liquids *p, fluid f)
{
    const int reach = p->registry->types[f.id].flow_reach;
    for (int step = reach - 1; step >= 0; step--)
        if (1 + step * 7 / reach < f.strength)
            return 1 + step * 7 / reach;
    return 0;
}

static fluid inflow(const plain_liquids *p, ptrdiff_t at)
{
    static const int sides[] = {FW_FACE_WEST, FW_FACE_EAST, FW_FACE_NORTH, FW_FACE_SOUTH};
    fluid best = {0};
    const fluid above = fluid_at(p, at + p->towards[FW_FACE_TOP]);
    if (above.strength && is_open(p, at, FW_FACE_TOP) && admits(p, at, above.id))
        best = (fluid){above.id, POURING};
    for (int k = 0; k < 4; k++) {
        const ptrdiff_t other = at + p->towards[sides[k]];
        const fluid f = fluid_at(p, other);
        if (f.strength && thinner(p, f) > best.strength && is_open(p, at, sides[k]) &&
            admits(p, at, f.id) && (f.strength == SOURCE || !drains(p, other, f.id)))
            best = (fluid){f.id, thinner(p, f)};
    }
    int sources = 0;
    for (int k = 0; k < 4 && p->registry->types[best.id].renews; k++) {
        const fluid f = fluid_at(p, at + p->towards[sides[k]]);
        sources += f.id == best.id && f.strength == SOURCE && is_open(p, at, sides[k]);
    }
    return sources >= 2 && is_supported(p, at, best.id) ? (fluid){best.id, SOURCE} : best;
}

static cell cell_with(const plain_liquids *p, ptrdiff_t at, fluid f, int link)
{
    const bool is_root = f.strength == SOURCE && is_generated_sea(p, at);
    cell c = {p->cells[at].block, .link = (int16_t)(f.strength && !is_root ? link : NO_LINK)};
    if (soaks(p, at)) {
        c.block = f.strength >= 4 ? type_at(p, at)->waterlogged : type_at(p, at)->dry;
        c.through = (uint8_t)(f.strength == SOURCE ? 0 : f.strength);
    } else if (f.strength != fluid_at(p, at).strength) {
        const uint32_t level = f.strength < POURING ? (uint32_t)f.strength : FW_SOURCE_LEVEL;
        c.block = level ? fw_liquid_block(p->registry, f.id, level, f.strength == POURING) : FW_AIR;
    }
    return c;
}

static bool hardens(const plain_liquids *p, ptrdiff_t at)
{
    for (int face = 0; face < 6 && type_at(p, at)->hardens_into; face++) {
        const fluid f = fluid_at(p, at + p->towards[face]);
        if (f.strength && f.id != type_at(p, at)->fluid && is_open(p, at, face))
            return true;
    }
    return false;
}

static cell flow(const plain_liquids *p, ptrdiff_t at)
{
    if (!gives_way(p, at) && !soaks(p, at))
        return (cell){p->cells[at].block, .link = NO_LINK};
    if (hardens(p, at))
        return (cell){type_at(p, at)->hardens_into, .link = NO_LINK};
    const fluid own = fluid_at(p, at), fed = own.strength == SOURCE ? own : inflow(p, at);
    const int link = p->is_cut[at] ? NO_LINK : p->cells[at].link;
    const int supplier = link == NO_LINK ? find_supplier(p, at) : link;
    const bool is_supplied = supplier != NO_LINK;
    const fluid sea = {p->sea, SOURCE};
    cell next = cell_with(p, at, own, link);
    const cell same = next;
    int delay = 0;
    if (is_supplied && own.strength && own.strength != SOURCE && is_supported(p, at, p->sea)) {
        next = cell_with(p, at, sea, supplier);
    } else if (fed.strength != own.strength) {
        next = cell_with(p, at, fed, link);
        delay = p->registry->types[own.strength ? own.id : fed.id].flow_delay;
    } else if (is_supplied && own.strength && link == NO_LINK) {
        next = cell_with(p, at, own, supplier);
        delay = 2;
    } else if (is_supplied && !own.strength && is_supplied_from(p, at, FW_FACE_BOTTOM, true) &&
               fluid_at(p, at + p->towards[FW_FACE_BOTTOM]).strength == SOURCE) {
        next = cell_with(p, at, sea, supplier);
        delay = 2;
    }
    const int waited = p->cells[at].waited + 1;
    return waited >= delay ? next
                           : (cell){same.block, same.link, same.through, (uint8_t)waited, false};
}

/* Gives what a falling block leaves behind. */
static cell fall(const plain_liquids *p, ptrdiff_t at, update *out_landing)
{
    const ptrdiff_t below = at + p->towards[FW_FACE_BOTTOM], above = at + p->towards[FW_FACE_TOP];
    const bool sinks = fluid_at(p, below).strength == SOURCE;
    const bool swaps =
        sinks && (p->cells[at].submerged || p->cells[above].block == p->cells[below].block);
    *out_landing = (update){below, {type_at(p, at)->dry, NO_LINK, .submerged = sinks}};
    return (cell){swaps ? p->cells[below].block : FW_AIR, .link = NO_LINK};
}

static void enqueue_all(plain_liquids *p)
{
    for (ptrdiff_t z = MARGIN; z < p->size[2] - MARGIN; z++)
        for (ptrdiff_t y = MARGIN; y < p->size[1] - MARGIN; y++)
            for (ptrdiff_t x = MARGIN; x < p->size[0] - MARGIN; x++)
                enqueue(p, (z * p->size[1] + y) * p->size[0] + x);
}

static uint32_t apply(plain_liquids *p, const update *updates, size_t count, uint32_t edits)
{
    for (const update *u = updates; u < updates + count; u++) {
        if (u->cell.block != p->cells[u->at].block)
            p->edits[edits++] =
                (fw_edit){FW_EDIT_SET, .set = {place_of(p, u->at), u->cell.block}, .no_undo = true};
        p->cells[u->at] = u->cell;
        enqueue_around(p, u->at);
    }
    return edits;
}

bool plain_liquids_step(plain_liquids *p, bool everywhere, const fw_edit **out_edits,
                        uint32_t *out_count)
{
    if (everywhere)
        enqueue_all(p);
    cut_links(p);
    size_t updates = 0, landings = 0;
    for (ptrdiff_t i = 0; i < p->queued; i++) {
        const ptrdiff_t at = p->queue[i];
        const bool falls = type_at(p, at)->falls && gives_way(p, at + p->towards[FW_FACE_BOTTOM]);
        const cell next = falls ? fall(p, at, &p->landings[landings++]) : flow(p, at);
        const cell old = p->cells[at];
        if (next.block != old.block || next.link != old.link || next.through != old.through ||
            next.waited != old.waited || next.submerged != old.submerged)
            p->updates[updates++] = (update){at, next};
    }
    for (; p->queued > 0; p->queued--)
        p->is_queued[p->queue[p->queued - 1]] = p->is_cut[p->queue[p->queued - 1]] = false;

    if (updates + landings > p->edit_capacity) {
        free(p->edits);
        p->edit_capacity = 2 * (updates + landings);
        p->edits = array_of((ptrdiff_t)p->edit_capacity, sizeof *p->edits);
    }
    *out_count = apply(p, p->landings, landings, apply(p, p->updates, updates, 0));
    *out_edits = p->edits;
    return updates > 0;
}
