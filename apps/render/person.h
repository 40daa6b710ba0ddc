/* The built-in figure of a person, which scripts/make-figures writes. */
#ifndef RENDER_PERSON_H
#define RENDER_PERSON_H

#include <farwood/model_files.h>
#include <farwood/mover.h>

/* Its height in metres. */
#define PERSON_HEIGHT 1.8

/*
 * Its animations are idle, walk, run, crouch, sneak, fall, swim, climb and strike. Its tunic, and
 * nothing else, is pure grey. Release it with fw_figure_file_destroy(). NULL on failure.
 */
fw_figure_file *person_load(fw_error *error);

/* Moves a pose on by `seconds`, with the animation that suits what the mover is doing. */
void person_animate(const fw_figure *person, const fw_mover *mover, double seconds, fw_pose *pose);

#endif
