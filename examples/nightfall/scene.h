/* Draws the world, with the players, the enemies and their shots. */
#ifndef NIGHTFALL_SCENE_H
#define NIGHTFALL_SCENE_H

#include "settler.h"

#include <farwood/gl.h>
#include <farwood/model_files.h>

enum { PERSON, GHOUL, BOLT, FIGURES };
enum { MOST_INSTANCES = 512 };

/* What the picture remembers about a player or an enemy. The client keeps it as an attachment. */
typedef struct actor {
    fw_pose pose;
    vitals shown;
    double swing, flash; /* seconds left of an attack, and of showing a wound */
} actor;

typedef struct scene {
    fw_gl *gl;
    fw_view *view;
    fw_figure_file *files[FIGURES];
    fw_gl_figure figures[FIGURES];
    fw_gl_instance instances[MOST_INSTANCES];
    fw_gl_moving_light lights[FW_GL_MAX_LIGHTS];
    fw_gl_draw_desc look;
    fw_camera camera;
} scene;

/* `folder` holds the figures. Close the scene even if this fails. */
bool scene_open(scene *sc, const char *folder, fw_error *error);
void scene_close(scene *sc);

/* The settler must be playing, and the camera must have its size. */
bool scene_draw(scene *sc, const settler *s, double seconds, fw_error *error);

#endif
