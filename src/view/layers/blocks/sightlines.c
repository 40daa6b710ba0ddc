#include "view/layers/blocks/sightlines.h"

#include <string.h>

enum { ALL_SIDES = (1 << FWI_SIDES) - 1 };

static const fwi_rooms no_rooms = {0};
static const fwi_doors no_entries[3] = {0};

/* One spreading of sight. Its queue is linked through the chunks, so it needs no memory. */
typedef struct spreading {
    fwi_layer *layer;
    fwi_eye_search *search; /* NULL for sight from the sky */
    fwi_node *first, *last;

    /* These describe the side that sight is leaving. */
    fwi_node *from;
    unsigned side;
    fwi_doors exits[FWI_DIRECTIONS];
    bool has_ground;
    unsigned seams;
} spreading;

static void enqueue(spreading *s, fwi_node *node, unsigned directions, unsigned sides)
{
    fwi_chunk *chunk = fwi_chunk_of(node);
    if (!chunk->due) {
        chunk->next_due = NULL;
        *(s->first ? &fwi_chunk_of(s->last)->next_due : &s->first) = node;
        s->last = node;
    }
    chunk->due |= (uint8_t)directions;
    chunk->due_sides |= (uint8_t)sides;
}

static void redraw(const spreading *s, fwi_node *node)
{
    fwi_node_redraw(s->layer, node, &node->piece_revision);
}

static void reach(const spreading *s, fwi_node *node, uint8_t with)
{
    if (fwi_chunk_of(node)->reached & with || (s->search && !s->search->is_focus))
        return;
    fwi_chunk_of(node)->reached |= with;
    redraw(s, node);
}

/* Clears what an earlier search left in a node and its ancestors. */
static void join_search(const spreading *s, fwi_node *node)
{
    for (; node && fwi_summary_of(node)->search != s->search->number; node = node->parent) {
        fwi_chunk *chunk = fwi_chunk_of(node);
        fwi_summary_of(node)->search = s->search->number;
        chunk->entered[FWI_FROM_EYE] = 0;
        if (chunk->caves)
            chunk->caves->floods[FWI_FROM_EYE] = (fwi_sight_flood){0};
    }
}

/*
 * Chunks of two levels may disagree on their border, and so may two that were rebuilt at different
 * times. A cap against solid rock would close nothing, and its edge could show through the ground.
 */
static bool needs_cap(const fwi_node *node, const fwi_node *neighbour, unsigned neighbours_side)
{
    return (node->key.level != neighbour->key.level || node->outdated || neighbour->outdated) &&
           fwi_rooms_doors(&fwi_chunk_of(neighbour)->open, neighbours_side);
}

static void enter(void *user, fwi_node *node)
{
    spreading *s = user;
    const fwi_sight_source source = s->search ? FWI_FROM_EYE : FWI_FROM_SKY;
    const unsigned axis = s->side / 2, side = s->side ^ 1;
    fwi_chunk *chunk = fwi_chunk_of(node);
    s->seams |= (unsigned)needs_cap(s->from, node, side) << s->side;
    if (s->has_ground)
        reach(s, node, FWI_GROUND);
    for (unsigned direction = 0; direction < FWI_DIRECTIONS; direction++) {
        if (!s->exits[direction])
            continue;
        const fwi_doors doors = fwi_doors_carry(s->exits[direction], s->from->key, node->key, axis);
        if (!doors)
            continue;
        if (s->search)
            join_search(s, node);
        else if (node->piece.contents && !(chunk->entered[source] >> side & 1))
            redraw(s, node);
        chunk->entered[source] |= (uint8_t)(1 << side);
        reach(s, node, FWI_SIGHT);
        if (chunk->caves) {
            fwi_doors *entries = &chunk->caves->floods[source].entries[direction][axis];
            if (doors & ~*entries)
                enqueue(s, node, 1u << direction, ALL_SIDES);
            *entries |= doors;
        } else if (!s->search) {
            return; /* sight from the sky already fills all that is open here */
        } else if (doors & fwi_rooms_doors(&chunk->open, side)) {
            s->search->sky |= (uint8_t)(1 << direction);
        }
    }
}

static fwi_spread spread_from_sky(const fwi_chunk *chunk, unsigned direction)
{
    return fwi_rooms_spread(direction, &chunk->open, &chunk->caves->outdoors,
                            chunk->caves->floods[FWI_FROM_SKY].entries[direction]);
}

/* The room of the search's eye, if the node holds it. */
static fwi_rooms eye_room(const fwi_eye_search *search, const fwi_node *node)
{
    int64_t at[3];
    for (unsigned k = 0; k < 3; k++) {
        at[k] = (search->room[k] >> node->key.level) - fwi_key_along(node->key, k) * FWI_ROOMS;
        if (at[k] < 0 || at[k] >= FWI_ROOMS)
            return no_rooms;
    }
    fwi_rooms rooms = {0};
    rooms.floors[at[1]] = UINT64_C(1) << (8 * at[2] + at[0]);
    return rooms;
}

/* Sight from an eye stops where sight from the sky is, since that has gone everywhere beyond. */
static fwi_spread spread_from_eye(const spreading *s, const fwi_node *node, unsigned direction)
{
    const fwi_chunk *chunk = fwi_chunk_of(node);
    const fwi_rooms lit = chunk->caves ? spread_from_sky(chunk, direction).seen : chunk->open;
    const fwi_rooms start = eye_room(s->search, node);
    fwi_rooms indoors;
    for (int y = 0; y < FWI_ROOMS; y++)
        indoors.floors[y] = chunk->open.floors[y] & ~lit.floors[y];
    const fwi_spread spread = fwi_rooms_spread(
        direction, &indoors, &start,
        chunk->caves ? chunk->caves->floods[FWI_FROM_EYE].entries[direction] : no_entries);
    for (int y = 0; y < FWI_ROOMS; y++)
        if (spread.touched.floors[y] & lit.floors[y])
            s->search->sky |= (uint8_t)(1 << direction);
    return spread;
}

/* Returns the rooms that sight passes through, and notes what it meets. */
static fwi_rooms pass_through(const spreading *s, fwi_node *node, unsigned direction)
{
    const fwi_chunk *chunk = fwi_chunk_of(node);
    const fwi_spread spread =
        s->search ? spread_from_eye(s, node, direction) : spread_from_sky(chunk, direction);
    if (!chunk->caves || !fwi_chunk_has_quads(node) || fwi_rooms_are_empty(&spread.touched))
        return spread.seen;
    fwi_sight_flood *flood = &chunk->caves->floods[s->search ? FWI_FROM_EYE : FWI_FROM_SKY];
    const uint8_t octants = fwi_rooms_octants(&spread.touched, &chunk->shape->groups);
    if (!s->search && (octants != flood->octants[direction] || !(flood->touched >> direction & 1)))
        redraw(s, node);
    flood->octants[direction] = octants;
    flood->touched |= (uint8_t)(1 << direction);
    return spread.seen;
}

static void leave(spreading *s, fwi_node *node, unsigned directions, unsigned sides)
{
    fwi_chunk *chunk = fwi_chunk_of(node);
    const bool is_filled = !chunk->caves && !s->search;
    fwi_doors exits[FWI_SIDES][FWI_DIRECTIONS] = {0};
    for (unsigned direction = 0; !is_filled && direction < FWI_DIRECTIONS; direction++) {
        if (!(directions >> direction & 1))
            continue;
        const fwi_rooms seen = pass_through(s, node, direction);
        for (unsigned axis = 0; axis < 3; axis++)
            exits[fwi_exit_side(direction, axis)][direction] =
                fwi_rooms_doors(&seen, fwi_exit_side(direction, axis));
    }
    s->from = node;
    s->seams = chunk->seams & ~sides;
    for (s->side = 0; s->side < FWI_SIDES; s->side++) {
        if (!(sides >> s->side & 1))
            continue;
        const fwi_doors doors = is_filled ? fwi_rooms_doors(&chunk->open, s->side) : 0;
        for (unsigned direction = 0; direction < FWI_DIRECTIONS; direction++)
            s->exits[direction] = exits[s->side][direction] |
                                  (fwi_directions_through(s->side) >> direction & 1 ? doors : 0);
        s->has_ground = chunk->shape && (~fwi_rooms_doors(&chunk->open, s->side) |
                                         fwi_rooms_doors(&chunk->shape->mixed, s->side));
        fwi_chunk_neighbours(node, s->side, enter, s);
    }
    const uint8_t seams = (uint8_t)(s->seams & node->piece.contents);
    if (seams != chunk->seams)
        redraw(s, node);
    chunk->seams = seams;
}

static void drain(spreading *s)
{
    while (s->first) {
        fwi_node *node = s->first;
        fwi_chunk *chunk = fwi_chunk_of(node);
        const unsigned directions = chunk->due, sides = chunk->due_sides;
        s->first = chunk->next_due;
        chunk->due = chunk->due_sides = 0;
        leave(s, node, directions, sides);
    }
}

static void enqueue_whole(spreading *s, fwi_node *node)
{
    enqueue(s, node, FWI_ALL_DIRECTIONS, ALL_SIDES);
}

static void enqueue_facing_side(void *user, fwi_node *neighbour)
{
    spreading *s = user;
    enqueue(s, neighbour, fwi_directions_through(s->side ^ 1), 1u << (s->side ^ 1));
}

/* Queues the chunks that are newly drawn, and their neighbours, from which sight enters them. */
static void find_new(spreading *s, fwi_node *node, uint32_t revision, bool is_new)
{
    if (!is_new && !fwi_is_later(node->subtree_revision, revision))
        return;
    is_new |= fwi_is_later(node->split_revision, revision);
    if (node->split < 1 && (is_new || fwi_is_later(node->piece_revision, revision))) {
        enqueue_whole(s, node);
        for (s->side = 0; s->side < FWI_SIDES; s->side++)
            fwi_chunk_neighbours(node, s->side, enqueue_facing_side, s);
    }
    for (int i = 0; node->split > 0 && i < FWI_OCTANTS; i++)
        find_new(s, &node->children[i], revision, is_new);
}

void fwi_sightlines_follow(fwi_layer *layer, uint32_t revision)
{
    spreading s = {.layer = layer};
    FWI_EACH_READY_ROOT(layer, root)
    find_new(&s, root, revision, false);
    drain(&s);
}

static void forget(spreading *s, fwi_node *node, bool is_shown)
{
    if (node->state != FWI_READY)
        return;
    fwi_chunk *chunk = fwi_chunk_of(node);
    chunk->reached = 0;
    chunk->entered[FWI_FROM_SKY] = 0;
    if (chunk->caves)
        chunk->caves->floods[FWI_FROM_SKY] = (fwi_sight_flood){0};
    if (is_shown && node->split < 1) {
        redraw(s, node);
        enqueue_whole(s, node);
    }
    for (int i = 0; node->children && i < FWI_OCTANTS; i++)
        forget(s, &node->children[i], is_shown && node->split > 0);
}

void fwi_sightlines_restart(fwi_layer *layer)
{
    spreading s = {.layer = layer};
    FWI_EACH_READY_ROOT(layer, root)
    forget(&s, root, true);
    drain(&s);
}

void fwi_sightlines_search(fwi_layer *layer, const int64_t cell[3], bool is_focus,
                           fwi_eye_search *search)
{
    const int64_t room[3] = {cell[0] >> FWI_ROOM_SHIFT, cell[1] >> FWI_ROOM_SHIFT,
                             cell[2] >> FWI_ROOM_SHIFT};
    if (search->number && search->revision == layer->revision && search->is_focus >= is_focus &&
        memcmp(room, search->room, sizeof room) == 0)
        return;
    *search = (fwi_eye_search){.number = search->number % UINT32_MAX + 1,
                               .is_focus = is_focus,
                               .room = {room[0], room[1], room[2]}};
    spreading s = {.layer = layer, .search = search};
    for (fwi_node *node = fwi_chunk_at(layer, cell); node && node->split < 1; node = node->parent) {
        join_search(&s, node);
        enqueue_whole(&s, node);
    }
    drain(&s);
    search->revision = layer->revision;
}

static void add_flood(const fwi_sight_flood *flood, unsigned directions, fwi_exposure *to)
{
    for (unsigned direction = 0; direction < FWI_DIRECTIONS; direction++)
        to->octants |= directions >> direction & 1 ? flood->octants[direction] : 0;
    to->is_in_sight |= (flood->touched & directions) != 0;
}

fwi_exposure fwi_chunk_find_exposure(const fwi_node *node, unsigned directions, uint32_t search)
{
    const fwi_chunk *chunk = fwi_chunk_of(node);
    const bool is_searched = search && fwi_summary_of(node)->search == search;
    const unsigned from_sky = directions ? chunk->entered[FWI_FROM_SKY] : 0;
    const unsigned from_eye = is_searched ? chunk->entered[FWI_FROM_EYE] : 0;
    fwi_exposure exposure = {.caps = (uint8_t)(chunk->seams & (from_sky | from_eye))};
    if (chunk->caves) {
        add_flood(&chunk->caves->floods[FWI_FROM_SKY], directions, &exposure);
        add_flood(&chunk->caves->floods[FWI_FROM_EYE], is_searched ? FWI_ALL_DIRECTIONS : 0,
                  &exposure);
    } else if (from_sky || is_searched || (directions && !fwi_rooms_are_empty(&chunk->open))) {
        exposure.octants = UINT8_MAX;
        exposure.is_in_sight = true;
    }
    return exposure;
}
