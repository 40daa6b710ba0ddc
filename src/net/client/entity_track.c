#include "net/client/entity_track.h"

static bool is_teleport(const fwi_entity_track *track, fw_vec3 way, double ticks)
{
    return !track->is_body && fwi_is_teleport(way, ticks);
}

/* The shorter way round. */
static double turn_between(double from, double to)
{
    return to - from - 360 * (double)fwi_floor((to - from) / 360 + 0.5);
}

fwi_entity_pose fwi_track_at(const fwi_entity_track *track, double tick, fw_vec3 *out_velocity)
{
    const fwi_track_key *from = track->keys, *newest = from + track->count - 1;
    while (from < newest && from[1].tick <= tick)
        from++;
    fwi_entity_pose pose = from->pose;
    *out_velocity = (fw_vec3){0};
    if (tick < from->tick)
        return pose;
    if (from == newest) {
        const double ticks = fwi_min(tick - from->tick, FWI_MAX_EXTRAPOLATED_TICKS);
        pose.position = fwi_along(pose.position, track->pace, ticks);
        if (ticks < FWI_MAX_EXTRAPOLATED_TICKS)
            *out_velocity = fwi_along((fw_vec3){0}, track->pace, FW_TICK_RATE);
        return pose;
    }
    const fwi_entity_pose *to = &from[1].pose;
    const double ticks = from[1].tick - from->tick, share = (tick - from->tick) / ticks;
    const fw_vec3 way = fwi_along(to->position, pose.position, -1);
    if (is_teleport(track, way, ticks))
        return pose;
    pose.position = fwi_along(pose.position, way, share);
    pose.yaw += turn_between(pose.yaw, to->yaw) * share;
    pose.pitch += turn_between(pose.pitch, to->pitch) * share;
    *out_velocity = fwi_along((fw_vec3){0}, way, FW_TICK_RATE / ticks);
    return pose;
}

static void append_key(fwi_entity_track *track, fwi_track_key key)
{
    if (track->count == FWI_TRACK_KEYS)
        memmove(track->keys, track->keys + 1, --track->count * sizeof key);
    track->keys[track->count++] = key;
}

static void set_pace(fwi_entity_track *track, uint64_t tick, fw_vec3 position, bool resting)
{
    const fw_vec3 way = fwi_along(position, track->keys[track->count - 1].pose.position, -1);
    const double ticks = track->resting ? FWI_TICKS_PER_STATE : (double)(tick - track->heard_tick);
    const bool still = resting || ticks == 0 || is_teleport(track, way, ticks);
    track->pace = still ? (fw_vec3){0} : fwi_along((fw_vec3){0}, way, 1 / ticks);
}

void fwi_track_add(fwi_entity_track *track, uint64_t tick, const fwi_entity_pose *pose,
                   bool resting, double drawn_tick)
{
    fwi_track_key key = {(double)tick, *pose};
    if (track->count > 0) {
        /* A pose at rest comes twice, and the reliable one is the more exact. */
        if (tick < track->heard_tick || (tick == track->heard_tick && !resting))
            return;
        const double newest = track->keys[track->count - 1].tick;
        const double start =
            fwi_max(drawn_tick, track->resting ? key.tick - FWI_TICKS_PER_STATE : 0);
        const fwi_track_key shown = {start, fwi_track_at(track, start, &(fw_vec3){0})};
        set_pace(track, tick, pose->position, resting);
        if (start > newest)
            append_key(track, shown);
        /* A pose that comes late is reached a moment from now, and not by a jump. */
        key.tick = fwi_max(fwi_max(key.tick, drawn_tick + 1), newest);
        if (key.tick == newest)
            track->count--;
    }
    append_key(track, key);
    track->heard_tick = tick;
    track->resting = resting;
}
