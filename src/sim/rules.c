#include "sim/rules.h"

enum {
    STRENGTH_SHIFT = 3,
    LEAST_WATERLOGGING = 4, /* a thinner flow passes through a shape without filling its cell */
    SLOW_LINK_DELAY = 2
};

/* A cell as the rules see it. */
typedef struct cell {
    uint32_t liquid, strength; /* the strength is 0 if it holds none, and then so is the liquid */
    uint32_t closed, link;
} cell;

static inline cell cell_at(const fwi_materials *materials, const fwi_window *window, int32_t at)
{
    const fwi_material material = materials->by_id[window->blocks[at]];
    const uint32_t note = window->notes[at];
    const uint32_t noted = material.soaks ? (note & FWI_NOTE_STRENGTH) >> STRENGTH_SHIFT : 0;
    const uint32_t strength = noted && noted < FWI_SOURCE ? noted : material.strength;
    return (cell){strength ? material.liquid : 0, strength, material.closed, note & FWI_NOTE_LINK};
}

static inline bool is_open(cell from, cell to, uint32_t face)
{
    return !((from.closed >> face | to.closed >> (face ^ 1)) & 1);
}

/* Whether the cell is part of the generated sea, and still holds its water. */
static inline bool is_root(const fwi_materials *materials, const fwi_window *window, int32_t at,
                           cell c, int64_t y)
{
    return y < 0 && c.strength == FWI_SOURCE && c.liquid == materials->sea &&
           window->generated[at] == materials->liquids[materials->sea].blocks[FWI_SOURCE];
}

/* Whether the neighbour at that face has the sea's supply, and passes it on. */
static inline bool supplies(const fwi_materials *materials, const fwi_window *window, int32_t at,
                            cell own, cell other, uint32_t face, int64_t y)
{
    if (!other.strength || other.liquid != materials->sea || !is_open(own, other, face))
        return false;
    return is_root(materials, window, at + fwi_towards(face), other,
                   y + (face == FW_FACE_TOP) - (face == FW_FACE_BOTTOM)) ||
           (other.link && other.link != FWI_LINK_IS_CUT);
}

bool fwi_link_is_broken(const fwi_materials *materials, const fwi_window *window, int32_t at,
                        int64_t y)
{
    const cell own = cell_at(materials, window, at);
    if (own.link == FWI_LINK_IS_CUT || !own.strength || own.liquid != materials->sea)
        return true;
    const uint32_t face = own.link - 1;
    return !supplies(materials, window, at, own, cell_at(materials, window, at + fwi_towards(face)),
                     face, y);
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

/* A flow spreads sideways only where it can neither go down nor join its own liquid there. */
static inline bool spreads(const surroundings *s, uint32_t face)
{
    const cell side = s->around[face];
    if (side.strength == FWI_SOURCE)
        return true;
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
        best = (cell){above.liquid, FWI_POURING, 0, 0};
    uint32_t sources = 0;
    for (int k = 0; k < 4; k++) {
        const cell side = s->around[sides[k]];
        const uint32_t strength = liquids[side.liquid].thinner[side.strength];
        if (strength == 0 || !is_open(s->own, side, sides[k]))
            continue;
        sources |= (uint32_t)(side.strength == FWI_SOURCE) << k;
        if (strength > best.strength && admits(s->material, s->own, side.liquid) &&
            spreads(s, sides[k]))
            best = (cell){side.liquid, strength, 0, 0};
    }
    if ((sources & (sources - 1)) && liquids[best.liquid].renews) {
        int count = 0;
        for (int k = 0; k < 4; k++)
            count += sources >> k & 1 && s->around[sides[k]].liquid == best.liquid;
        if (count >= 2 && is_supported(s, best.liquid))
            best.strength = FWI_SOURCE;
    }
    return best;
}

/* The link that a cell without one could gain, or 0. */
static inline uint32_t find_supplier(const surroundings *s)
{
    static const uint32_t faces[6] = {FW_FACE_BOTTOM, FW_FACE_SOUTH, FW_FACE_NORTH,
                                      FW_FACE_EAST,   FW_FACE_WEST,  FW_FACE_TOP};
    uint32_t link = 0;
    for (int k = 0; k < 6; k++) {
        const uint32_t face = faces[k];
        const cell other = s->around[face];
        if (other.liquid == s->materials->sea && other.link == (face ^ 1) + 1)
            return 0;
        if (supplies(s->materials, s->window, s->at, s->own, other, face, s->y))
            link = face + 1;
    }
    return link;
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
    const uint32_t link =
        c.link && c.strength && !is_root(s->materials, s->window, s->at, c, s->y) ? c.link : 0;
    if (s->material.soaks) {
        const fw_block_type *type = &s->materials->types[block];
        const uint32_t noted = c.strength < FWI_SOURCE ? c.strength << STRENGTH_SHIFT : 0;
        return (fwi_outcome){c.strength >= LEAST_WATERLOGGING ? type->waterlogged : type->dry,
                             (uint16_t)(link | noted)};
    }
    return (fwi_outcome){
        c.strength == s->own.strength ? block : s->materials->liquids[c.liquid].blocks[c.strength],
        (uint16_t)link};
}

/* Gives what the cell is due to become, and the number of steps that this takes. */
static inline cell choose_change(const surroundings *s, bool may_link, uint32_t *out_delay)
{
    const fwi_materials *materials = s->materials;
    const cell own = s->own;
    const uint32_t supplier = own.link ? own.link : may_link ? find_supplier(s) : 0;
    const cell sea = {materials->sea, FWI_SOURCE, 0, supplier};
    *out_delay = 1;
    if (own.strength != FWI_SOURCE) {
        if (supplier && own.strength && is_supported(s, sea.liquid))
            return sea;
        cell fed = inflow(s);
        if (fed.strength != own.strength) {
            *out_delay = materials->liquids[own.strength ? own.liquid : fed.liquid].delay;
            fed.link = own.link;
            return fed;
        }
    }
    *out_delay = SLOW_LINK_DELAY;
    if (supplier && own.strength)
        return (cell){own.liquid, own.strength, 0, supplier};
    const cell below = s->around[FW_FACE_BOTTOM];
    const bool rises = supplier && below.strength == FWI_SOURCE &&
                       supplies(materials, s->window, s->at, own, below, FW_FACE_BOTTOM, s->y);
    return rises ? sea : own;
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
    const bool was_cut = s.own.link == FWI_LINK_IS_CUT;
    s.own.link = was_cut ? 0 : s.own.link;
    const bool may_link = y < 0 && materials->sea && !was_cut && !s.own.link &&
                          admits(s.material, s.own, materials->sea) &&
                          !is_root(materials, window, at, s.own, y);
    const uint16_t hardened = s.material.soaks ? FW_AIR : materials->liquids[s.own.liquid].hardened;
    if (s.own.strength == FWI_SOURCE && !may_link && hardened == FW_AIR)
        return outcome_of(&s, s.own);

    uint32_t may_touch_sea = 0;
    for (uint32_t face = 0; face < 6; face++) {
        s.around[face] = cell_at(materials, window, at + fwi_towards(face));
        may_touch_sea |= s.around[face].link | (s.around[face].strength == FWI_SOURCE);
    }
    if (hardened != FW_AIR && touches_other_liquid(&s))
        return (fwi_outcome){hardened, 0};
    uint32_t delay;
    const cell next = choose_change(&s, may_link && may_touch_sea, &delay);
    const uint32_t waited = (uint32_t)(window->notes[at] >> FWI_NOTE_WAIT_SHIFT) + 1;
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
