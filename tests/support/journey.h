/* Searches for a path, and takes a real mover along it. */
#ifndef JOURNEY_H
#define JOURNEY_H

#include <farwood/farwood.h>

typedef struct journey {
    fw_world *world;
    fw_collider *collider;
    fw_path *path;
    fw_path_desc desc; /* of the last search */
    fw_mover mover;
    double seconds; /* that the mover has been under way */
} journey;

/* Characters that differ in size, speed and skill. The first is the default one. */
enum { GAITS = 7 };
extern const fw_mover_desc journey_gaits[GAITS];

journey journey_open(fw_world_desc desc);
void journey_close(journey *j);

/* Runs a search to its end, and stands the mover at the first point. */
fw_path_status journey_search(journey *j, fw_path_desc desc);

/* Follows the path for at most `seconds`, in steps of 1 / `rate`. */
fw_path_progress journey_follow(journey *j, double rate, double seconds);

fw_vec3 journey_end(const journey *j);

/* How many of the points are reached by that kind of move. */
size_t journey_moves(const journey *j, fw_path_move move);

/* A prop that comes and goes makes the follower check all of its way, which is as it was. */
void journey_cast_doubt(const journey *j);

/* Fails the test unless the mover gets to the last point, at 30 and at 60 steps a second. */
void assert_arrives(journey *j);

#endif
