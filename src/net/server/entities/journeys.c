#include "net/server/entities/journeys.h"

#define NEAR_GOAL 0.5      /* metres; a goal that has moved less is the same goal */
#define GOAL_SHARE 0.25    /* of its distance, that a goal may move before a new search */
#define CROWDED_METRES 3.0 /* one that is held up this near the end of its path has arrived */
#define HEADWAY_METRES 2.0 /* a search that got the mover this far was no failure */

enum {
    PAUSE_TICKS = 6,                /* between two searches of one mover */
    RETRY_TICKS = 2 * FW_TICK_RATE, /* doubles each time that it finds no way */
    MOST_DOUBLINGS = 2,
    HELD_TICKS = 20,
    STUCK_TRIES = 3 /* in one place, before that counts as no way */
};

typedef struct fwi_route {
    fwi_seeker seeker;
    uint64_t path_tick; /* when the search ended whose path it follows */
    uint32_t failures;  /* searches in a row that found no way, or after which it got stuck */
    bool has_arrived;
    fw_vec3 seen; /* where the mover was at `seen_tick`, or where it arrived */
    uint64_t seen_tick;
} fwi_route;

void fwi_journey_set_goal(fwi_entity *entity, fw_vec3 goal)
{
    const fw_vec3 last = entity->route ? entity->route->seeker.goal : entity->goal;
    const bool has_ended = entity->journey >= FW_JOURNEY_ARRIVED;
    if (entity->journey == FW_JOURNEY_NONE)
        fwi_entity_set_input(entity, &(fw_mover_input){0});
    if (entity->journey == FW_JOURNEY_NONE || (has_ended && fwi_distance(goal, last) > NEAR_GOAL))
        entity->journey = FW_JOURNEY_SEARCHING;
    entity->goal = goal;
}

void fwi_journey_drop_route(fwi_searches *searches, const fwi_entity_table *table,
                            fwi_entity *entity)
{
    if (!entity->route)
        return;
    fwi_searches_cancel(searches, &entity->route->seeker);
    fw_path_destroy(entity->route->seeker.path);
    fwi_free(*table->allocator, entity->route);
    entity->route = NULL;
}

static bool make_route(fwi_searches *searches, const fwi_entity_table *table, fwi_entity *entity)
{
    fwi_route *route = fwi_alloc_zeroed(table->allocator, sizeof *route);
    if (!route || fw_path_create(table->collider, &route->seeker.path, NULL) != FW_OK) {
        fwi_free(*table->allocator, route);
        return false;
    }
    route->seeker.entity = entity;
    route->seeker.goal = entity->goal;
    entity->route = route;
    fwi_searches_ask(searches, &route->seeker);
    return true;
}

/* Only one of a pack can stand on the goal, and none if a player does. */
static void notice_arrival(fwi_route *route, fw_path_progress progress, uint64_t tick)
{
    const fwi_entity *entity = route->seeker.entity;
    const bool is_due = tick >= route->seen_tick + HELD_TICKS;
    if (route->seeker.outcome != FW_PATH_FOUND || !(is_due || progress == FW_PROGRESS_ARRIVED))
        return;
    size_t count;
    const fw_path_point *points = fw_path_points(route->seeker.path, &count);
    const fw_vec3 at = entity->state.position;
    const double slowest = fwi_min(entity->gait.speed, entity->gait.swim_speed);
    const bool is_held = fwi_distance(at, route->seen) < slowest * HELD_TICKS / FW_TICK_RATE / 2;
    route->has_arrived = progress == FW_PROGRESS_ARRIVED ||
                         (is_held && progress != FW_PROGRESS_BLOCKED && count > 0 &&
                          fwi_distance(at, points[count - 1].position) < CROWDED_METRES);
    route->seen = at;
    route->seen_tick = tick;
}

/* Sets the mover's input. Once it has arrived, the progress is FW_PROGRESS_ARRIVED. */
static fw_path_progress follow(fwi_entity *entity, uint64_t tick, double seconds)
{
    fwi_route *route = entity->route;
    if (route->path_tick != route->seeker.ended_tick) {
        route->path_tick = route->seen_tick = route->seeker.ended_tick;
        route->seen = entity->state.position;
        route->has_arrived = false;
    }
    fw_mover_input input = {0};
    fw_path_progress progress = FW_PROGRESS_IDLE;
    if (!route->has_arrived && fw_path_follow(route->seeker.path, &entity->state, seconds, &input,
                                              &progress, NULL) == FW_OK)
        notice_arrival(route, progress, tick);
    fwi_entity_set_input(entity, route->has_arrived ? &(fw_mover_input){0} : &input);
    return route->has_arrived ? FW_PROGRESS_ARRIVED : progress;
}

/* From far away the old path leads the right way too, so while it is of use the goal may move more.
 */
static bool goal_has_moved(const fwi_seeker *seeker, bool is_of_use)
{
    const fwi_entity *entity = seeker->entity;
    const double moved = fwi_distance(entity->goal, seeker->goal);
    return moved > NEAR_GOAL &&
           (!is_of_use || moved > GOAL_SHARE * fwi_distance(entity->state.position, seeker->goal));
}

/* Decides what a mover does that stands at the end of its path, or cannot go on. */
static fw_journey after_stopping(fwi_searches *searches, fwi_route *route,
                                 fw_path_progress progress, uint64_t waited)
{
    fwi_seeker *seeker = &route->seeker;
    const fw_mover *mover = &seeker->entity->state;
    if (route->has_arrived) {
        route->failures = 0;
        if (fwi_distance(mover->position, route->seen) <= CROWDED_METRES)
            return FW_JOURNEY_ARRIVED;
        fwi_searches_ask(searches, seeker); /* it was pushed or moved away */
        return FW_JOURNEY_SEARCHING;
    }
    if (fwi_distance(mover->position, seeker->start) > HEADWAY_METRES)
        route->failures = 0;
    /* One that is in the air, as when it was just added, may have a way once it lands. */
    const bool stands = mover->stance != FW_STANCE_AIRBORNE;
    const bool at_end = progress == FW_PROGRESS_ARRIVED || progress == FW_PROGRESS_IDLE;
    /* A search that gave up may get farther from the end of its path. */
    const bool may_go_on = seeker->outcome == FW_PATH_GAVE_UP &&
                           fwi_distance(mover->position, seeker->start) > HEADWAY_METRES;
    const bool has_no_way = (at_end && stands && !may_go_on) || route->failures >= STUCK_TRIES;
    const uint64_t retry = (uint64_t)RETRY_TICKS << fwi_minu(route->failures, MOST_DOUBLINGS);
    if (!seeker->runs && waited >= (has_no_way ? retry : PAUSE_TICKS)) {
        route->failures += stands;
        fwi_searches_ask(searches, seeker);
    }
    return has_no_way ? FW_JOURNEY_NO_WAY : FW_JOURNEY_SEARCHING;
}

void fwi_journey_steer(fwi_searches *searches, const fwi_entity_table *table, fwi_entity *entity,
                       double seconds)
{
    if (!entity->route && !make_route(searches, table, entity))
        return;
    fwi_route *route = entity->route;
    fwi_seeker *seeker = &route->seeker;
    const fw_path_progress progress = follow(entity, table->tick, seconds);
    const bool is_moving = progress == FW_PROGRESS_MOVING;
    const uint64_t waited = table->tick - seeker->ended_tick;
    if (goal_has_moved(seeker, is_moving || seeker->runs_long)) {
        route->failures = 0;
        if (waited >= PAUSE_TICKS)
            fwi_searches_ask(searches, seeker);
        entity->journey = is_moving ? FW_JOURNEY_MOVING : FW_JOURNEY_SEARCHING;
    } else if (is_moving) {
        entity->journey = FW_JOURNEY_MOVING;
    } else if (!fwi_seeker_is_busy(seeker) || (seeker->runs_long && !route->has_arrived)) {
        entity->journey = after_stopping(searches, route, progress, waited);
    } else if (entity->journey != FW_JOURNEY_NO_WAY) {
        entity->journey = FW_JOURNEY_SEARCHING;
    }
}
