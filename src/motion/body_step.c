/*
 * Moves bodies from one impact to the next, in order of time, so that none passes through another
 * even after it has been deflected.
 *
 * Between impacts a body flies straight. When it sets off it is swept against the world, joins the
 * grid, and queues the first impact that it can foresee. If the other body has turned by then, it
 * looks again.
 */
#include "base/error.h"
#include "motion/bodies.h"
#include "motion/currents.h"
#include "motion/sweep.h"

/*
 * In a heap the impacts might never end. So after this many in one step a body halts: time stops
 * for it, and for whatever runs into it, until the next step. They keep their momentum.
 */
enum { MOST_IMPACTS = 16 };

/* Bodies that overlap push apart only this often in a step, so that a clump of them never halts. */
enum { MOST_PUSHES = 4 };

#define WORLD UINT32_MAX
#define SKIN 1e-3        /* the gap that a body keeps from the world */
#define LEAST_SPEED 1e-6 /* a slower approach is rounding */
#define PARTING 1.0      /* the greatest speed at which overlapping bodies are made to part */
#define WATER_BRAKE 4.0  /* a second */
#define JOSTLE 0.04 /* they also part this much faster for each impact, so that few ever halt */

typedef struct flight {
    fw_vec3 from, velocity; /* zero while it stands still */
    double start, end;      /* it meets the world at `end`, or the step is over */
    double radius;
    uint32_t group, impacts;
    bool halted;
    fw_vec3 kept; /* the velocity that it leaves the step with */
    fw_hit hit;
} flight;

/* A predicted impact, which is valid until either body has another. */
typedef struct impact {
    double time;
    uint32_t body, other;
    uint32_t body_impacts, other_impacts;
} impact;

typedef struct stepping {
    fw_bodies *bodies;
    fw_collider *collider;
    flight *flights;
    double seconds, now;
    size_t queued, contacts;
} stepping;

static bool reserve(stepping *s, fwi_buffer *buffer, size_t size)
{
    if (fwi_reserve(&s->bodies->allocator, buffer, size))
        return true;
    fwi_collider_lacks_memory(s->collider);
    return false;
}

/* Ties are broken by slot, so that the order does not depend on the grid. */
static bool is_before(const impact *a, const impact *b)
{
    return a->time != b->time   ? a->time < b->time
           : a->body != b->body ? a->body < b->body
                                : a->other < b->other;
}

static void push(stepping *s, impact next)
{
    if (!reserve(s, &s->bodies->queue, (s->queued + 1) * sizeof next))
        return;
    impact *heap = s->bodies->queue.data;
    size_t at = s->queued++;
    for (; at > 0 && is_before(&next, &heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = next;
}

static impact pop(stepping *s)
{
    impact *heap = s->bodies->queue.data;
    const impact first = heap[0], last = heap[--s->queued];
    size_t at = 0;
    for (size_t child = 1; child < s->queued; at = child, child = 2 * at + 1) {
        child += child + 1 < s->queued && is_before(&heap[child + 1], &heap[child]);
        if (!is_before(&heap[child], &last))
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return first;
}

static const fw_body *body_of(const stepping *s, uint32_t slot)
{
    return &fwi_body_slot_at(s->bodies, slot)->body;
}

static fw_vec3 place_at(const flight *f, double time)
{
    return fwi_along(f->from, f->velocity, time - f->start);
}

/* From `b` to `a`. Subtracting first keeps the precision far out in the world. */
static fw_vec3 between(const flight *a, const flight *b, double time)
{
    return fwi_along(fwi_along(fwi_along(a->from, b->from, -1), a->velocity, time - a->start),
                     b->velocity, b->start - time);
}

/* The least speed at which two bodies must part, when they overlap by that much. */
static double parting_speed(const stepping *s, double overlap)
{
    return overlap > SKIN ? fwi_min(overlap / s->seconds, PARTING) : 0;
}

/* Infinite if they do not meet. */
static double meeting_time(const stepping *s, const flight *a, const flight *b)
{
    const double start = fwi_max(a->start, b->start), radius = a->radius + b->radius;
    const fw_vec3 away = between(a, b, start), velocity = fwi_along(a->velocity, b->velocity, -1);
    const double square = fwi_dot(away, away), closing = -fwi_dot(away, velocity);
    if (square <= radius * radius) {
        const double distance = sqrt(square);
        if (radius - distance > SKIN &&
            (fwi_maxu(a->impacts, b->impacts) >= MOST_PUSHES || a->halted || b->halted))
            return INFINITY;
        const double speed = distance > 0 ? -closing / distance : sqrt(fwi_dot(velocity, velocity));
        return speed < parting_speed(s, radius - distance) / 2 - LEAST_SPEED ? start
                                                                             : (double)INFINITY;
    }
    if (closing <= LEAST_SPEED * radius)
        return INFINITY;

    /* By way of the nearest approach: the usual discriminant loses a small body far away. */
    const double pace = fwi_dot(velocity, velocity), nearest = closing / pace;
    const fw_vec3 miss = fwi_along(away, velocity, nearest);
    const double inside = radius * radius - fwi_dot(miss, miss);
    return inside > 0 ? start + fwi_max(nearest - sqrt(inside / pace), 0) : (double)INFINITY;
}

static fwi_capsule capsule_of(const flight *f)
{
    return (fwi_capsule){f->from, fwi_along((fw_vec3){0}, f->velocity, f->end - f->start),
                         f->radius};
}

static void look_ahead(stepping *s, uint32_t slot)
{
    const flight *f = &s->flights[slot];
    impact first = {f->hit.kind ? f->end : (double)INFINITY, slot, WORLD, f->impacts, 0};
    const fwi_capsule capsule = capsule_of(f);
    const uint32_t *found;
    const uint32_t count = fwi_body_grid_find(&s->bodies->grid, &capsule, &found);
    for (uint32_t n = 0; n < count; n++) {
        const flight *other = &s->flights[found[n]];
        if (other == f || (f->group && f->group == other->group) || (f->halted && other->halted))
            continue;
        const impact next = {fwi_max(meeting_time(s, f, other), s->now), slot, found[n], f->impacts,
                             other->impacts};
        if (next.time <= fwi_min(f->end, other->end) && is_before(&next, &first))
            first = next;
    }
    if (first.time <= s->seconds)
        push(s, first);
}

/* Starts a flight from where the body is now, with its `kept` velocity. */
static void set_off(stepping *s, uint32_t slot)
{
    flight *f = &s->flights[slot];
    f->from = place_at(f, s->now);
    f->halted |= f->impacts >= MOST_IMPACTS;
    if (f->halted)
        f->kept.y += body_of(s, slot)->gravity * (s->seconds - s->now);
    f->kept = fwi_within(f->kept, FW_MAX_SPEED);
    f->velocity = f->halted ? (fw_vec3){0} : f->kept;
    f->start = s->now;
    f->end = s->seconds;
    f->hit.kind = FW_HIT_NONE;
    const double speed = sqrt(fwi_dot(f->velocity, f->velocity));
    if (speed > 1e-12 && s->now < s->seconds) {
        const fw_ray ray = {f->from, fwi_along((fw_vec3){0}, f->velocity, 1 / speed),
                            speed * (s->seconds - s->now), .radius = f->radius};
        f->hit = fwi_sweep(s->collider, &ray);
        if (f->hit.kind) {
            const double closing = fwi_max(-fwi_dot(f->hit.normal, ray.direction), 1e-9);
            const double flown = fwi_max(f->hit.distance - SKIN / closing, 0);
            f->end = fwi_min(s->now + flown / speed, s->seconds);
        }
    }
    const fwi_capsule capsule = capsule_of(f);
    if (!fwi_body_grid_add(&s->bodies->grid, slot, &capsule))
        fwi_collider_lacks_memory(s->collider);
}

static void report(stepping *s, const fw_contact *contact)
{
    if (reserve(s, &s->bodies->contacts, (s->contacts + 1) * sizeof *contact))
        ((fw_contact *)s->bodies->contacts.data)[s->contacts++] = *contact;
}

/* The speed of a step or two of falling does not bounce, so that bodies come to rest. */
static double rebound(const stepping *s, const fw_body *body, double speed)
{
    return speed > 2 * fabs(body->gravity) * s->seconds ? speed * body->bounce : 0;
}

static void hit_world(stepping *s, uint32_t slot)
{
    flight *f = &s->flights[slot];
    const fw_body *body = body_of(s, slot);
    const fw_vec3 normal = f->hit.normal;
    const double speed = fwi_max(-fwi_dot(f->velocity, normal), 0);
    report(s, &(fw_contact){fwi_body_id(s->bodies, slot), 0, f->hit.position, normal, speed, s->now,
                            f->hit.tree, f->hit.place, f->hit.kind, f->hit.block, f->hit.fixture,
                            body->user, 0, f->hit.prop});

    /* Friction takes from the sliding in proportion to the blow. */
    const fw_vec3 sliding = fwi_along(f->velocity, normal, -fwi_dot(f->velocity, normal));
    const double back = rebound(s, body, speed), pace = sqrt(fwi_dot(sliding, sliding));
    const double lost = body->friction * (speed + back);
    f->kept = fwi_along(fwi_along((fw_vec3){0}, normal, back), sliding,
                        pace > lost ? 1 - lost / pace : 0);
    f->impacts++;
    set_off(s, slot);
    look_ahead(s, slot);
}

static void hit_body(stepping *s, uint32_t first, uint32_t second)
{
    const uint32_t slots[2] = {first, second};
    const flight *a = &s->flights[first], *b = &s->flights[second];
    const fw_vec3 away = between(a, b, s->now);
    const double spread = 137.5 * (first + second); /* degrees: bodies at one point fan out */
    const fw_vec3 normal =
        fwi_is_zero(away) ? (fw_vec3){fwi_cos(spread), 0, fwi_sin(spread)} : fwi_unit(away);
    const double speed = fwi_dot(fwi_along(b->kept, a->kept, -1), normal);
    report(s, &(fw_contact){fwi_body_id(s->bodies, first), fwi_body_id(s->bodies, second),
                            fwi_along(place_at(a, s->now), normal, -a->radius), normal,
                            fwi_max(speed, 0), .seconds = s->now, .user = body_of(s, first)->user,
                            .other_user = body_of(s, second)->user});

    const double overlap = a->radius + b->radius - fwi_dot(away, normal);
    const double impacts = fwi_maxu(a->impacts, b->impacts);
    const double back = fwi_max(
        fwi_max(rebound(s, body_of(s, first), speed), rebound(s, body_of(s, second), speed)),
        fwi_max(parting_speed(s, overlap), JOSTLE * (impacts - 1)));
    const double give[2] = {1 / body_of(s, first)->mass, 1 / body_of(s, second)->mass};
    const double blow = fwi_max(speed + back, 0) / (give[0] + give[1]);
    const bool halted[2] = {a->halted, b->halted};
    for (int i = 0; i < 2; i++) {
        flight *f = &s->flights[slots[i]];
        f->kept = fwi_along(f->kept, normal, (i ? -blow : blow) * give[i]);
        if (!halted[i]) {
            f->halted = halted[1 - i];
            f->impacts++;
            set_off(s, slots[i]);
        }
    }
    look_ahead(s, first);
    if (!halted[1]) /* or else its own impact is still in the queue */
        look_ahead(s, second);
}

/*
 * A current speeds up a body that is slower than it, along its direction. It is taken near the
 * body's bottom, so that a shallow stream moves a ball.
 */
static void drift(const stepping *s, const fw_body *body, fw_vec3 *velocity)
{
    const double rate = 4 * s->seconds, bottom = body->radius - fwi_min(body->radius, 0.05);
    const fw_vec3 current =
        fwi_current_at(s->collider, fwi_along(body->position, (fw_vec3){0, -1, 0}, bottom));
    if (fwi_is_zero(current))
        return;
    const double lag = 1 - fwi_dot(*velocity, current) / fwi_dot(current, current);
    *velocity = fwi_along(*velocity, current, fwi_max(lag, 0) * rate / (1 + rate));
}

/*
 * Lifts a body by the share of its height that is in water, and brakes it. The spring of the
 * surface is stepped implicitly, so that a small body does not jump about on it.
 */
static void buoy(const stepping *s, const fw_body *body, fw_vec3 *velocity)
{
    const fw_vec3 bottom = fwi_along(body->position, (fw_vec3){0, -1, 0}, body->radius);
    const double share = fwi_immersed_share(s->collider, bottom, 2 * body->radius);
    if (share == 0)
        return;
    const double lift = body->buoyancy * body->gravity * s->seconds;
    const double spring = share < 1 ? fabs(lift) * s->seconds / (2 * body->radius) : 0;
    const double brake = 1 + WATER_BRAKE * s->seconds * fwi_min(share * (1 + body->buoyancy), 1);
    const fw_vec3 current = fwi_current_at(s->collider, bottom);
    velocity->x = current.x + (velocity->x - current.x) / brake;
    velocity->y = current.y + (velocity->y + lift * share - current.y) / (brake + spring);
    velocity->z = current.z + (velocity->z - current.z) / brake;
}

static void run(stepping *s)
{
    for (uint32_t i = 0; i < s->bodies->slot_count && s->collider->result == FW_OK; i++) {
        if (!fwi_body_is_alive(s->bodies, i))
            continue;
        const fw_body *body = body_of(s, i);
        s->flights[i] =
            (flight){fwi_sphere_escape(s->collider, body->position, body->radius, SKIN),
                     .radius = body->radius, .group = body->group, .kept = body->velocity};
        s->flights[i].kept.y -= body->gravity * s->seconds;
        (body->buoyancy > 0 ? buoy : drift)(s, body, &s->flights[i].kept);
        set_off(s, i);
        look_ahead(s, i); /* only among earlier bodies, since later ones will find this one */
    }
    while (s->queued && s->collider->result == FW_OK) {
        const impact next = pop(s);
        s->now = next.time;
        if (s->flights[next.body].impacts != next.body_impacts)
            continue;
        if (next.other == WORLD)
            hit_world(s, next.body);
        else if (s->flights[next.other].impacts == next.other_impacts)
            hit_body(s, next.body, next.other);
        else
            look_ahead(s, next.body);
    }
}

fw_result fw_bodies_step(fw_bodies *bodies, double seconds, const fw_contact **out_contacts,
                         size_t *out_count, fw_error *error)
{
    *out_contacts = NULL;
    *out_count = 0;
    if (!bodies)
        return FWI_NULL_HANDLE(error, "the set of bodies");
    const fw_result result = fwi_check_seconds(seconds, error);
    if (result != FW_OK || seconds == 0)
        return result;
    stepping s = {bodies, bodies->collider, .seconds = seconds};
    fwi_collider_begin(s.collider, error);
    s.collider->stops_at_damage = true;
    if (fwi_bodies_reset_grid(bodies, 0, seconds) &&
        fwi_reserve(&bodies->allocator, &bodies->flights,
                    (bodies->slot_count + 1) * sizeof(flight)))
        s.flights = bodies->flights.data;
    if (!s.flights)
        return FWI_NO_MEMORY(error, "the bodies' step");
    run(&s);
    if (s.collider->result != FW_OK)
        return s.collider->result;

    for (uint32_t i = 0; i < bodies->slot_count; i++) {
        if (!fwi_body_is_alive(bodies, i))
            continue;
        fw_body *body = &fwi_body_slot_at(bodies, i)->body;
        const flight *f = &s.flights[i];
        const fw_vec3 from = body->position;
        body->position = fwi_within(place_at(f, seconds), FW_MAX_COORDINATE);
        body->velocity = fwi_within(f->kept, FW_MAX_SPEED);
        fwi_collider_stop_at_damage(s.collider, body->radius, from, &body->position,
                                    &body->velocity);
    }
    *out_contacts = bodies->contacts.data;
    *out_count = s.contacts;
    return FW_OK;
}
