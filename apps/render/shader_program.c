#include "render/shader_program.h"

#include "common/errors.h"

GLuint make_program(const char *prelude, const char *vertex, const char *fragment, fw_error *error)
{
    const GLuint program = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        const GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        const char *parts[] = {"#version 330 core\n", prelude, i ? fragment : vertex};
        glShaderSource(shader, COUNT(parts), parts, NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
        glDeleteShader(shader);
    }
    GLint linked = 0;
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked)
        return program;

    char log[512] = "";
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    explain(error, "the driver refused a shader: %s", log);
    glDeleteProgram(program);
    return 0;
}
