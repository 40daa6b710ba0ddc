#ifndef RENDER_SHADER_PROGRAM_H
#define RENDER_SHADER_PROGRAM_H

#include <farwood/base.h>

#include <epoxy/gl.h>

/* Builds a GLSL 3.30 program, with `prelude` before each shader. 0 on failure. */
GLuint make_program(const char *prelude, const char *vertex, const char *fragment, fw_error *error);

#endif
