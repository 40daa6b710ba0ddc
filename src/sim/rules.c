#include "sim/rules.h"

#include "base/maths.h"

enum {
    STRENGTH_SHIFT = 3,
    LEAST_WATERLOGGING = 4, /* a thinner flow passes through a shape without filling its cell */
    SLOW_LINK_DELAY = 2
};

/* A river's or a lake's supply is its head: the cells from this one up to the level, with this one.
 */
enum { NO_SUPPLY = 0, POOL_HEAD = 1, HIGHEST_HEAD = 127, SEA_SUPPLY };

/* A cell as the rules see it. */
typedef struct cell {
    uint32_t liquid, strength; /* the strength is 0 if it holds none, and then so is the liquid */
    uint32_t closed, link;
    uint32_t supply; /* of its link. Only the cell that the rules are changing has it */
    bool is_inland;
} cell;

static inline cell cell_at(const fwi_materials *materials, const fwi_window *window, int32_t at)
{
    const fwi_material material = materials->by_id[window->blocks[at]];
    const uint32_t note = window->notes[at];
    const uint32_t noted = material.soaks ? (note & FWI_NOTE_STRENGTH) >> STRENGTH_SHIFT : 0;
    const uint32_t strength = noted && noted < FWI_SOURCE ? noted : material.strength;
    return (cell){strength ? material.liquid : 0,
                  strength,
                  material.closed,
                  note & FWI_NOTE_LINK,
                  NO_SUPPLY,
                  strength && window->waters && note & FWI_NOTE_INLAND};
}

static inline bool is_open(cell from, cell to, uint32_t face)
{
    return !((from.closed >> face | to.closed >> (face ^ 1)) & 1);
}

/* The supply of a cell that still holds the water that was generated in it. */
static inline uint32_t root_supply(const fwi_materials *materials, const fwi_window *window,
                                   int32_t at, cell c, int64_t y)
{
    const uint16_t generated = window->generated[at];
    if (!c.strength || c.liquid != materials->sea)
        return NO_SUPPLY;
    if (!window->waters)
        return y < 0 && c.strength == FWI_SOURCE &&
                       generated == materials->liquids[c.liquid].blocks[FWI_SOURCE]
                   ? SEA_SUPPLY
                   : NO_SUPPLY;
    const fwi_material was = materials->by_id[generated];
    if (was.liquid != c.liquid || was.strength != c.strength)
        return NO_SUPPLY;

    /* The level of a pool in a cave or of a decorator's pond is not known, so theirs never rises.
     */
    const fwi_column_water water = window->waters[fwi_window_column(at)];
    if (y < water.bed || y >= water.level)
        return POOL_HEAD;
    return water.level <= 0 ? SEA_SUPPLY : fwi_minu((uint32_t)(water.level - y), HIGHEST_HEAD);
}

static inline uint32_t link_supply(const fwi_window *window, int32_t at)
{
    const uint32_t head = (uint32_t)window->notes[at] >> FWI_NOTE_HEAD_SHIFT;
    return head ? head : SEA_SUPPLY;
}

/* The supply that the neighbour at that face passes on. */
static inline uint32_t supply_from(const fwi_materials *materials, const fwi_window *window,
                                   int32_t at, cell own, cell other, uint32_t face, int64_t y)
{
    if (!other.strength || other.liquid != materials->sea || !is_open(own, other, face))
        return NO_SUPPLY;
    const int32_t there = at + fwi_towards(face),
                  up = (face == FW_FACE_TOP) - (face == FW_FACE_BOTTOM);
    const uint32_t supply = other.link && other.link != FWI_LINK_IS_CUT
                                ? link_supply(window, there)
                                : root_supply(materials, window, there, other, y + up);
    return supply == NO_SUPPLY || supply == SEA_SUPPLY
               ? supply
               : fwi_minu(supply + (uint32_t)up, HIGHEST_HEAD);
}

bool fwi_link_is_broken(const fwi_materials *materials, const fwi_window *window, int32_t at,
                        int64_t y)
{
    const cell own = cell_at(materials, window, at);
    if (own.link == FWI_LINK_IS_CUT || !own.strength || own.liquid != materials->sea)
        return true;
    const uint32_t face = own.link - 1;
    const cell other = cell_at(materials, window, at + fwi_towards(face));
    return supply_from(materials, window, at, own, other, face, y) < link_supply(window, at);
}

/* A cell and its neighbours, by fw_face. */
typedef struct surroundings {
    const fwi_materials *materials;
    const fwi_window *window;
    int32_t at;
    int64_t y;
    fwi_material material;
    cell own, around[6];
} surroundings;

/* Whether a liquid could be in the cell now. */
static inline bool admits(fwi_material material, cell c, uint32_t liquid)
{
    return c.strength ? c.liquid == liquid : !material.soaks || material.liquid == liquid;
}

static inline bool gives_inland_water(const surroundings *s, uint32_t face)
{
    if (!s->window->waters)
        return false;
    const uint32_t supply =
        supply_from(s->materials, s->window, s->at, s->own, s->around[face], face, s->y);
    return s->around[face].is_inland || (supply != NO_SUPPLY && supply != SEA_SUPPLY);
}

/* A flow spreads sideways only where it can neither go down nor join its own liquid there. */
static inline bool spreads(const surroundings *s, uint32_t face)
{
    const cell side = s->around[face];
    if (side.strength == FWI_SOURCE)
        return true;
    if (side.strength == FWI_POURING && side.is_inland)
        return false;
    const int32_t under = s->at + fwi_towards(face) - FWI_Y_STRIDE;
    const cell below = cell_at(s->materials, s->window, under);
    return !is_open(side, below, FW_FACE_BOTTOM) ||
           !admits(s->materials->by_id[s->window->blocks[under]], below, side.liquid);
}

/* Whether a source could stay in the cell without pouring down. */
static inline bool is_supported(const surroundings *s, uint32_t liquid)
{
    const cell below = s->around[FW_FACE_BOTTOM];
    return !is_open(s->own, below, FW_FACE_BOTTOM) || below.strength == FWI_SOURCE ||
           !admits(s->materials->by_id[s->window->blocks[s->at - FWI_Y_STRIDE]], below, liquid);
}

/* The liquid that the neighbours feed into a cell which is no source. */
static inline cell inflow(const surroundings *s)
{
    static const uint32_t sides[4] = {FW_FACE_WEST, FW_FACE_EAST, FW_FACE_NORTH, FW_FACE_SOUTH};
    const fwi_liquid *liquids = s->materials->liquids;
    cell best = {0};
    const cell above = s->around[FW_FACE_TOP];
    if (above.strength && is_open(s->own, above, FW_FACE_TOP) &&
        admits(s->material, s->own, above.liquid))
        best =
            (cell){above.liquid, FWI_POURING, 0, 0, NO_SUPPLY, gives_inland_water(s, FW_FACE_TOP)};
    uint32_t sources = 0;
    for (int k = 0; k < 4; k++) {
        const cell side = s->around[sides[k]];
        const uint32_t strength = liquids[side.liquid].thinner[side.strength];
        if (strength == 0 || !is_open(s->own, side, sides[k]))
            continue;
        const bool is_inland = gives_inland_water(s, sides[k]);
        sources |= (uint32_t)(side.strength == FWI_SOURCE && !is_inland) << k;
        if (strength > best.strength && admits(s->material, s->own, side.liquid) &&
            spreads(s, sides[k]))
            best = (cell){side.liquid, strength, 0, 0, NO_SUPPLY, is_inland};
    }
    if ((sources & (sources - 1)) && liquids[best.liquid].renews) {
        int count = 0;
        for (int k = 0; k < 4; k++)
            count += sources >> k & 1 && s->around[sides[k]].liquid == best.liquid;
        if (count >= 2 && is_supported(s, best.liquid))
            best = (cell){.liquid = best.liquid, .strength = FWI_SOURCE};
    }
    return best;
}

/* Whether a river or a lake may fill the cell: it was generated as solid ground or as water. */
static inline bool is_dug_or_drained(const surroundings *s)
{
    const fwi_material was = s->materials->by_id[s->window->generated[s->at]];
    return was.strength ? was.strength == FWI_SOURCE : !was.yields && !was.soaks;
}

/*
 * Gives the cell the best link that is better than its supply. Only the sea takes over a cell that
 * has one, and the sea's links never lead through such a cell, so that makes no cycle either.
 */
static inline cell find_supplier(const surroundings *s, uint32_t own_supply)
{
    static const uint32_t faces[6] = {FW_FACE_BOTTOM, FW_FACE_SOUTH, FW_FACE_NORTH,
                                      FW_FACE_EAST,   FW_FACE_WEST,  FW_FACE_TOP};
    const bool takes_inland = s->window->waters && own_supply == NO_SUPPLY && is_dug_or_drained(s);
    cell best = s->own;
    for (int k = 0; k < 6; k++) {
        const uint32_t face = faces[k];
        const cell other = s->around[face];
        if (other.liquid == s->materials->sea && other.link == (face ^ 1) + 1) {
            if (own_supply == NO_SUPPLY ||
                link_supply(s->window, s->at + fwi_towards(face)) == SEA_SUPPLY)
                return s->own;
            continue;
        }
        const uint32_t supply =
            supply_from(s->materials, s->window, s->at, s->own, other, face, s->y);
        if (supply >= best.supply && (supply == SEA_SUPPLY ? s->y < 0 : supply && takes_inland)) {
            best.link = face + 1;
            best.supply = supply;
            best.is_inland = supply != SEA_SUPPLY;
        }
    }
    return best;
}

static inline bool touches_other_liquid(const surroundings *s)
{
    for (uint32_t face = 0; face < 6; face++)
        if (s->around[face].strength && s->around[face].liquid != s->own.liquid &&
            is_open(s->own, s->around[face], face))
            return true;
    return false;
}

static inline fwi_outcome outcome_of(const surroundings *s, cell c)
{
    const uint16_t block = s->window->blocks[s->at];
    const bool needs_note = c.strength && (c.link || c.is_inland) &&
                            root_supply(s->materials, s->window, s->at, c, s->y) <
                                (c.supply == SEA_SUPPLY ? SEA_SUPPLY : POOL_HEAD);
    const uint32_t head = c.supply == SEA_SUPPLY ? 0 : c.supply << FWI_NOTE_HEAD_SHIFT;
    const uint32_t note = needs_note ? c.link | head | (c.is_inland ? FWI_NOTE_INLAND : 0) : 0;
    if (s->material.soaks) {
        const fw_block_type *type = &s->materials->types[block];
        const uint32_t noted = c.strength < FWI_SOURCE ? c.strength << STRENGTH_SHIFT : 0;
        return (fwi_outcome){c.strength >= LEAST_WATERLOGGING ? type->waterlogged : type->dry,
                             (uint16_t)(note | noted)};
    }
    return (fwi_outcome){
        c.strength == s->own.strength ? block : s->materials->liquids[c.liquid].blocks[c.strength],
        (uint16_t)note};
}

/*
 * Gives what the cell is due to become, and the number of steps that this takes. `linked` is the
 * cell with the link that it has or can gain.
 */
static inline cell choose_change(const surroundings *s, cell linked, uint32_t *out_delay)
{
    const fwi_materials *materials = s->materials;
    const cell own = s->own;
    const cell filled = {materials->sea, FWI_SOURCE,    0,
                         linked.link,    linked.supply, linked.supply != SEA_SUPPLY};
    *out_delay = 1;
    if (own.strength != FWI_SOURCE) {
        if (linked.link && own.strength && is_supported(s, filled.liquid))
            return filled;
        cell fed = inflow(s);
        if (fed.strength != own.strength || (fed.is_inland != own.is_inland && !own.link)) {
            *out_delay = materials->liquids[own.strength ? own.liquid : fed.liquid].delay;
            fed.link = own.link;
            fed.supply = own.supply;
            return fed;
        }
    }
    *out_delay = SLOW_LINK_DELAY;
    if (!linked.link || own.strength)
        return linked;

    /* The water of a river's step feeds no neighbour, so a hole beside it fills without a flow. */
    const cell below = s->around[FW_FACE_BOTTOM];
    const bool fills =
        linked.supply != SEA_SUPPLY
            ? is_supported(s, filled.liquid)
            : below.strength == FWI_SOURCE &&
                  supply_from(materials, s->window, s->at, own, below, FW_FACE_BOTTOM, s->y);
    return fills ? filled : own;
}

/* Whether the generator put water there that runs over a step of a river. */
static inline bool is_river_step(const surroundings *s)
{
    if (!s->window->waters)
        return false;
    const fwi_material was = s->materials->by_id[s->window->generated[s->at]];
    return was.liquid == s->materials->sea && was.strength && was.strength < FWI_SOURCE;
}

fwi_outcome fwi_rule_flow(const fwi_materials *materials, const fwi_window *window, int32_t at,
                          int64_t y)
{
    surroundings s = {materials,
                      window,
                      at,
                      y,
                      materials->by_id[window->blocks[at]],
                      .own = cell_at(materials, window, at)};
    if (!s.material.yields && !s.material.soaks)
        return (fwi_outcome){window->blocks[at], 0};

    /* A step needs no feeding, or waking one would drain all those below it. Any water mends it. */
    const bool is_step = !s.material.soaks && is_river_step(&s);
    if (is_step && s.own.liquid == materials->sea)
        return (fwi_outcome){window->generated[at], 0};
    const bool was_cut = s.own.link == FWI_LINK_IS_CUT;
    s.own.link = was_cut ? 0 : s.own.link;
    s.own.supply = s.own.link ? link_supply(window, at) : NO_SUPPLY;
    const uint32_t supply =
        s.own.link ? s.own.supply : root_supply(materials, window, at, s.own, y);

    /* Below its level the sea takes over what was dug, and pools in caves, but no open water. */
    const bool yields_to_sea = s.own.link ? supply != SEA_SUPPLY : supply <= POOL_HEAD;
    const bool may_link = (y < 0 ? yields_to_sea : window->waters && supply == NO_SUPPLY) &&
                          materials->sea && !was_cut && admits(s.material, s.own, materials->sea);
    const uint16_t hardened = s.material.soaks ? FW_AIR : materials->liquids[s.own.liquid].hardened;
    if (s.own.strength == FWI_SOURCE && !may_link && hardened == FW_AIR)
        return outcome_of(&s, s.own);

    uint32_t may_touch_supply = window->waters != NULL;
    for (uint32_t face = 0; face < 6; face++) {
        s.around[face] = cell_at(materials, window, at + fwi_towards(face));
        may_touch_supply |= s.around[face].link | (s.around[face].strength == FWI_SOURCE);
        if (is_step && !s.own.strength && face != FW_FACE_BOTTOM &&
            supply_from(materials, window, at, s.own, s.around[face], face, y))
            return (fwi_outcome){window->generated[at], 0};
    }
    if (hardened != FW_AIR && touches_other_liquid(&s))
        return (fwi_outcome){hardened, 0};
    uint32_t delay;
    const cell next =
        choose_change(&s, may_link && may_touch_supply ? find_supplier(&s, supply) : s.own, &delay);
    const uint32_t waited = fwi_note_wait(window->notes[at]) + 1;
    if (waited >= delay || (next.strength == s.own.strength && next.link == s.own.link))
        return outcome_of(&s, next);
    fwi_outcome waiting = outcome_of(&s, s.own);
    waiting.note |= (uint16_t)(waited << FWI_NOTE_WAIT_SHIFT);
    return waiting;
}

/*
 * A block that enters a source from above uses that source up, so that no liquid is lifted over its
 * surface. Further down, it changes places with each source.
 */
fwi_outcome fwi_rule_fall(const fwi_materials *materials, const fwi_window *window, int32_t at,
                          fwi_outcome *out_below)
{
    const uint16_t block = window->blocks[at], below = window->blocks[at - FWI_Y_STRIDE];
    const bool sinks = materials->by_id[below].strength == FWI_SOURCE;
    const bool is_submerged =
        window->notes[at] & FWI_NOTE_SUBMERGED || window->blocks[at + FWI_Y_STRIDE] == below;
    *out_below = (fwi_outcome){materials->types[block].dry, sinks ? FWI_NOTE_SUBMERGED : 0};
    return (fwi_outcome){sinks && is_submerged ? below : FW_AIR, 0};
}
