#include "io/trees/tree_import.h"

#include "io/heightmap/georeference.h"
#include "io/load.h"
#include "io/text/number.h"

#include <inttypes.h>
#include <math.h>

/* Numbers this close to the world's longitude and latitude are degrees, and no coincidence. */
#define NEAR_DEGREES 2.0

/* Metres. An endless world takes any place on Earth, but trees this far off are a mistake. */
#define FAR_TREES 100e3

enum { STEPS_PER_METRE = 64 }; /* the precision of a tree's place in a world */

/* From the origin to the map's edge, which is half a cell beyond a heightmap's last samples. */
static void measure_map(const fw_world_desc *world, double out_reach[2])
{
    const fw_heightmap *map = &world->heightmap;
    const double reach = world->size > 0 ? world->size / 2 : FW_MAX_COORDINATE;
    out_reach[0] = map->packed ? map->width * map->cell_x / 2 : reach;
    out_reach[1] = map->packed ? map->height * map->cell_z / 2 : reach;
}

static bool is_on_map(const fw_world_desc *world, double x, double z)
{
    double reach[2];
    measure_map(world, reach);
    return fabs(x) <= reach[0] && fabs(z) <= reach[1];
}

static bool is_map_place(const fw_world_desc *world, const double place[2])
{
    if (!world->georeference.placed)
        return false;
    double x, z;
    fwi_georeference_to_world(&world->georeference, place, &x, &z);
    return is_on_map(world, x, z);
}

static bool could_be_degrees(const double place[2])
{
    return fabs(place[0]) <= 360 && fabs(place[1]) <= 90;
}

/* Whole numbers are metres: a whole degree is too coarse for a tree. */
static bool is_near_in_degrees(const fw_world_desc *world, const double place[2])
{
    const fw_georeference *g = &world->georeference;
    return g->located && could_be_degrees(place) && place[0] != floor(place[0]) &&
           fabs(remainder(place[0] - g->longitude, 360)) <= NEAR_DEGREES &&
           fabs(place[1] - g->latitude) <= NEAR_DEGREES;
}

/* A city's list covers more than one map of it, so the place need only be close to the map. */
static bool is_near_in_map_coordinates(const fw_world_desc *world, const double place[2])
{
    if (!world->georeference.placed)
        return false;
    double x, z;
    fwi_georeference_to_world(&world->georeference, place, &x, &z);
    return is_on_map(world, x, z) || fabs(x) + fabs(z) < fabs(place[0]) / 10;
}

bool fwi_tree_import_suggests_map(const fwi_tree_import *import, double x, double y, double z)
{
    const fw_world_desc *world = import->world;
    const double place[2] = {x, y};
    return fabs(y) > FW_MAX_HEIGHT || is_near_in_degrees(world, place) ||
           (!is_on_map(world, x, z) && is_near_in_map_coordinates(world, place));
}

/*
 * Returns the system of the list's places, or an empty text for the map's own. The place is needed
 * because many files state no system, or claim degrees that they do not hold.
 */
static fwi_system_text choose_system(const fwi_tree_import *import, const double place[2])
{
    const fwi_span given = import->keys->list_system.text;
    fwi_system_text system = {""};
    if (given.length > 0) {
        if (!fwi_span_is(given, "map"))
            (void)snprintf(system.text, sizeof system.text, "%.*s", (int)given.length, given.text);
        return system;
    }
    const bool fits_map = is_map_place(import->world, place);
    const bool claims_degrees =
        import->axes == FWI_DEGREE_AXES || strcmp(import->stated_system.text, FWI_WGS84) == 0;
    if (!claims_degrees && *import->stated_system.text)
        return *import->world->georeference.system ? import->stated_system : system;
    const bool is_degrees = claims_degrees ? could_be_degrees(place) || !fits_map
                            : fits_map     ? !import->world->georeference.in_degrees &&
                                             is_near_in_degrees(import->world, place)
                                       : could_be_degrees(place);
    return is_degrees ? (fwi_system_text){FWI_WGS84} : system;
}

/* This runs for each place until one lies on the map, so a stray first row decides nothing. */
static fw_result try_system(fwi_tree_import *import, const double place[2], fw_error *cause)
{
    const fw_georeference *map = &import->world->georeference;
    if (!map->placed)
        return FWI_FAIL(cause, FW_ERROR_FORMAT,
                        "its places are on Earth, but the world has no place there; use a "
                        "heightmap that gives one, set world.location, or list x and z");
    const fwi_system_text system = choose_system(import, place);
    if (strcmp(system.text, import->system.text) == 0)
        return FW_OK;
    fwi_reprojection_close(&import->reprojection);
    import->reprojection = (fwi_reprojection){NULL};
    import->system = system;
    if (!*system.text)
        return FW_OK;
    if (!*map->system)
        return FWI_FAIL(cause, FW_ERROR_FORMAT,
                        "its places are in %.80s, but the heightmap names no coordinate system; "
                        "give it one, set world.location, or list the map's own x and y",
                        system.text);
    return fwi_reprojection_open(system.text, map->system, &import->reprojection, cause);
}

/* False for a tree that is left out. A list of local places keeps every tree. */
static bool find_place(fwi_tree_import *import, const fwi_tree_row *row, fw_listed_tree *tree)
{
    double place[2] = {row->place[0], row->place[1]};
    const bool is_local = import->axes == FWI_LOCAL_AXES;
    tree->x = is_local ? place[0] : NAN;
    tree->z = place[1];
    if (!is_local && fwi_reproject(&import->reprojection, place))
        fwi_georeference_to_world(&import->world->georeference, place, &tree->x, &tree->z);
    if (!is_local) { /* The yaw is a hash of the place, whose last bits vary with PROJ's version. */
        tree->x = round(tree->x * STEPS_PER_METRE) / STEPS_PER_METRE;
        tree->z = round(tree->z * STEPS_PER_METRE) / STEPS_PER_METRE;
    }
    const bool on_map = is_on_map(import->world, tree->x, tree->z);
    if (on_map && !is_local) {
        const double distance = sqrt(tree->x * tree->x + tree->z * tree->z);
        import->nearest = import->on_map > 0 ? fmin(import->nearest, distance) : distance;
    }
    import->on_map += on_map;
    import->off_map += !on_map;
    return on_map || is_local;
}

/*
 * Inventories write 0, 0 for a tree that nobody has surveyed. It is a real place only on a map that
 * has it in the list's own terms: one in degrees, or one with no coordinate system.
 */
static bool has_place(const fwi_tree_import *import, const double place[2])
{
    if (!isfinite(place[0] + place[1]))
        return false;
    const fw_georeference *map = &import->world->georeference;
    return import->axes == FWI_LOCAL_AXES || place[0] != 0 || place[1] != 0 ||
           ((map->in_degrees || !map->located) && is_map_place(import->world, place));
}

fw_result fwi_tree_import_add(fwi_tree_import *import, const fwi_tree_row *row, fw_error *cause)
{
    if (!has_place(import, row->place)) {
        import->unplaced++;
        return FW_OK;
    }
    if (import->on_map + import->off_map == 0)
        memcpy(import->first_place, row->place, sizeof import->first_place);
    const bool is_undecided = import->axes != FWI_LOCAL_AXES && import->on_map == 0;
    fw_result result = is_undecided ? try_system(import, row->place, cause) : FW_OK;
    fw_listed_tree tree = {.y = {!isnan(row->y), row->y},
                           .yaw = row->yaw - 360 * floor(row->yaw / 360),
                           .scale = isnan(row->scale) ? 1 : row->scale};
    if (result != FW_OK || !find_place(import, row, &tree))
        return result;
    if (import->list->count == FW_MAX_LISTED_TREES)
        return FWI_FAIL(cause, FW_ERROR_LIMIT, "exceeds the limit of %d listed trees",
                        FW_MAX_LISTED_TREES);
    const fw_allocator *allocator = &import->desc->allocator;
    uint32_t label;
    result = fwi_tree_labels_add(&import->list->labels, row->species, row->number, allocator,
                                 &label, cause);
    if (result == FW_OK && !fwi_tree_list_add(import->list, &tree, label, allocator))
        return FWI_NO_MEMORY(cause, "the trees");
    return result;
}

static void warn_of_local_misses(const fwi_tree_import *import)
{
    double reach[2];
    measure_map(import->world, reach);
    FWI_WARN(import->desc,
             "%s: all its trees lie off the map: the first is at x %s, z %s, but the map reaches "
             "only %.0f m east and %.0f m south of its middle; for map coordinates, name the "
             "columns easting and northing",
             import->path, FWI_NUMBER(import->first_place[0]), FWI_NUMBER(import->first_place[1]),
             reach[0], reach[1]);
}

static const char *advice_for_misses(const fwi_tree_import *import)
{
    const double swapped[2] = {import->first_place[1], import->first_place[0]};
    return is_near_in_degrees(import->world, swapped)
               ? "its longitudes and latitudes seem to be swapped"
               : "if the list has another coordinate system, set trees.list_system";
}

static fw_result refuse_misses(const fwi_tree_import *import, fw_error *error)
{
    const fw_georeference *map = &import->world->georeference;
    fw_error degrees = {""};
    if (map->located && !map->in_degrees)
        fwi_explain(&degrees, " (longitude %s, latitude %s)", FWI_NUMBER(map->longitude),
                    FWI_NUMBER(map->latitude));
    return FWI_FAIL(
        error, FW_ERROR_FORMAT,
        "%s: all its trees lie off the map: the first is at %s, %s, and the map's middle "
        "at %s, %s%.80s; %s",
        import->path, FWI_NUMBER(import->first_place[0]), FWI_NUMBER(import->first_place[1]),
        FWI_NUMBER(map->origin[0]), FWI_NUMBER(map->origin[1]), degrees.message,
        advice_for_misses(import));
}

fw_result fwi_tree_import_end(fwi_tree_import *import, fw_result result, fw_error *error)
{
    fwi_reprojection_close(&import->reprojection);
    if (result != FW_OK)
        return result;
    const bool all_missed = import->on_map == 0 && import->off_map > 0;
    if (import->axes == FWI_LOCAL_AXES) {
        if (all_missed)
            warn_of_local_misses(import);
        return FW_OK;
    }
    if (all_missed)
        return refuse_misses(import, error);
    if (!import->world->heightmap.packed && import->nearest > FAR_TREES)
        FWI_WARN(import->desc, "%s: its nearest tree is %.0f km from world.location; %s",
                 import->path, import->nearest / 1000, advice_for_misses(import));
    if (import->off_map + import->unplaced > 0)
        FWI_WARN(import->desc,
                 "%s: took %" PRIu64 " of its trees, and left out %" PRIu64
                 " off the map and %" PRIu64 " with no place",
                 import->path, import->on_map, import->off_map, import->unplaced);
    return FW_OK;
}
