/* What the manual's fragments of code take for granted. */
#include <farwood/client.h>
#include <farwood/farwood.h>
#include <farwood/gl.h>
#include <farwood/io.h>
#include <farwood/model_files.h>
#include <farwood/save.h>
#include <farwood/server.h>

#include <epoxy/gl.h>
#include <math.h>
#include <stdio.h>

enum { WATER = 1, LEAVES };

extern fw_error error;
extern fw_world *world, *island;
extern fw_world_file *file;
extern fw_view *view;
extern fw_gl *gl;
extern fw_figure_file *wolf_file;
extern fw_gl_figure wolf_figure;
extern fw_camera camera;
extern const fw_changes *changes;
extern const fw_frame *frame;
extern fw_mesher *mesher;
extern const uint16_t *blocks;
extern const fw_quad *quads;
extern fw_corner corners[4];
extern fw_collider *collider;
extern fw_mover player;
extern fw_bodies *bodies;
extern fw_body_id id;
extern fw_edit edit;
extern fw_save *save;
extern fw_save_status status;
extern fw_transport transport;
extern fw_server *server;
extern fw_client *client;
extern fw_client_input input;
extern fw_vec3 eye, forward, bow, aim, place;
extern double x, z, yaw, pitch, seconds;
extern size_t count;
extern uint32_t archer, width, height;
extern bool space_is_down;
extern int my_profiler;
extern GLuint my_program;

int fail(const char *message);
int show(const char *message);
bool my_tiles_read(void *user, const fw_axis *x, const fw_axis *z, float *out);
fw_mesh_arrays my_new_mesh(uint32_t id, uint32_t vertex_count, uint32_t index_count);
void my_free_mesh(uint32_t id);
void my_free_all_meshes(void);
void my_draw(uint32_t id, uint32_t index_count, const float offset[3]);
void my_draw_plain_models(void *user, const float matrix[16], fw_vec3 origin);
void my_cast_shadows(void *user, const fw_gl_shadow_map *map);
uint64_t my_zone_open(void *user, const char *zone);
void my_zone_close(void *user, uint64_t begun);
