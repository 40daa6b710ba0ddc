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
    fw_vec3 stepped;      /* where its own last step took it */
    uint64_t pushed_tick; /* when it was last found elsewhere than that */
    fw_vec3 confirmed;    /* where it was when its arrival was last checked, at `seen_tick` */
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
    route->stepped = entity->state.position;
    entity->route = route;
    fwi_searches_ask(searches, &route->seeker);
    return true;
}

void fwi_journey_note_step(fwi_entity *entity)
{
    if (entity->route)
        entity->route->stepped = entity->state.position;
}

static bool sphere_passes(const fw_world *world, fw_vec3 from, fw_vec3 to, double radius)
{
    const fw_ray ray = {from, fwi_along(to, from, -1), fwi_distance(from, to), .radius = radius,
                        .no_trunks = true};
    fw_hit hit;
    return ray.max_distance < radius / 100 ||
           (fw_world_ray(world, &ray, &hit, NULL) == FW_OK && hit.kind == FW_HIT_NONE);
}

/*
 * Whether nothing but a step or a trunk is between two places for the mover's feet. A sphere,
 * unlike a thin ray, is stopped by a fence. It rises by a step at the lower place, and then goes
 * across.
 */
static bool is_open_between(const fw_world *world, const fw_mover_desc *gait, fw_vec3 a, fw_vec3 b)
{
    if (fwi_distance(a, b) <= gait->radius)
        return true;
    const double step = fwi_max(gait->step_height, 0);
    const double radius = fwi_min(gait->radius, gait->height / 2) / 2;
    const fw_vec3 up = {0, 1, 0};
    const double lift = fwi_min(step + 1.5 * radius, gait->height - 1.5 * radius);
    const fw_vec3 low = fwi_along(a.y < b.y ? a : b, up, lift);
    const fw_vec3 high = fwi_along(a.y < b.y ? b : a, up, lift);
    const fw_vec3 raised = fwi_along(low, up, fwi_min(high.y - low.y, step));
    return sphere_passes(world, low, raised, radius) && sphere_passes(world, raised, high, radius);
}

/* Whether the mover is within `reach` of the end of its path, with no wall between. */
static bool is_beside_end(const fw_world *world, const fwi_seeker *seeker, double reach)
{
    size_t count;
    const fw_path_point *points = fw_path_points(seeker->path, &count);
    const fw_vec3 at = seeker->entity->state.position;
    return count > 0 && fwi_distance(at, points[count - 1].position) < reach &&
           is_open_between(world, &seeker->entity->gait, at, points[count - 1].position);
}

/* Only one of a pack can stand on the goal, and none if a player does. */
static void notice_arrival(const fwi_entity_table *table, fwi_route *route,
                           fw_path_progress progress)
{
    const fwi_entity *entity = route->seeker.entity;
    const uint64_t tick = table->tick;
    const bool is_due = tick >= route->seen_tick + HELD_TICKS;
    if (route->seeker.outcome != FW_PATH_FOUND || !(is_due || progress == FW_PROGRESS_ARRIVED))
        return;
    const fw_vec3 at = entity->state.position;
    const double slowest = fwi_min(entity->gait.speed, entity->gait.swim_speed);
    const bool is_held = route->pushed_tick > route->seen_tick &&
                         fwi_distance(at, route->seen) < slowest * HELD_TICKS / FW_TICK_RATE / 2;
    route->has_arrived = progress == FW_PROGRESS_ARRIVED ||
                         (is_held && progress != FW_PROGRESS_BLOCKED &&
                          is_beside_end(table->world, &route->seeker, CROWDED_METRES));
    route->seen = route->confirmed = at;
    route->seen_tick = tick;
}

/* False once it has been pushed or moved away, or a wall has come between it and the goal. */
static bool arrival_holds(const fwi_entity_table *table, fwi_route *route)
{
    const fwi_entity *entity = route->seeker.entity;
    const fw_vec3 at = entity->state.position;
    if (fwi_distance(at, route->seen) > CROWDED_METRES)
        return false;
    if (table->tick < route->seen_tick + HELD_TICKS &&
        fwi_distance(at, route->confirmed) <= entity->gait.radius)
        return true;
    route->confirmed = at;
    route->seen_tick = table->tick;
    return is_beside_end(table->world, &route->seeker, INFINITY);
}

/* Sets the mover's input. Once it has arrived, the progress is FW_PROGRESS_ARRIVED. */
static fw_path_progress follow(const fwi_entity_table *table, fwi_entity *entity, double seconds)
{
    fwi_route *route = entity->route;
    if (fwi_distance(entity->state.position, route->stepped) > 0)
        route->pushed_tick = table->tick;
    if (route->path_tick != route->seeker.ended_tick) {
        route->path_tick = route->seen_tick = route->seeker.ended_tick;
        route->seen = entity->state.position;
        route->has_arrived = false;
    }
    fw_mover_input input = {0};
    fw_path_progress progress = FW_PROGRESS_IDLE;
    if (!route->has_arrived && fw_path_follow(route->seeker.path, &entity->state, seconds, &input,
                                              &progress, NULL) == FW_OK)
        notice_arrival(table, route, progress);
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
static fw_journey after_stopping(fwi_searches *searches, const fwi_entity_table *table,
                                 fwi_route *route, fw_path_progress progress, uint64_t waited)
{
    fwi_seeker *seeker = &route->seeker;
    const fw_mover *mover = &seeker->entity->state;
    if (route->has_arrived) {
        route->failures = 0;
        if (arrival_holds(table, route))
            return FW_JOURNEY_ARRIVED;
        fwi_searches_ask(searches, seeker);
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
    const fw_path_progress progress = follow(table, entity, seconds);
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
        entity->journey = after_stopping(searches, table, route, progress, waited);
    } else if (entity->journey != FW_JOURNEY_NO_WAY) {
        entity->journey = FW_JOURNEY_SEARCHING;
    }
}
