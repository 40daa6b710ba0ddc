#include "draw.h"

#include <farwood/gl.h>

#include <epoxy/gl.h>
#include <math.h>

enum { SPHERE_VERTICES = 12 * 8 * 6 };

/* The lighting and the tone mapping are those of docs/guide/your-game.md. */
static const char *const shaders[] = {
    "#version 330 core\n"
    "uniform mat4 view, projection; uniform vec4 sphere, color, fog;\n"
    "uniform vec3 towards, direct, ambient; out vec3 shown;\n"
    "void main() {\n"
    "    int quad = gl_VertexID / 6, corner = int[](0, 1, 3, 0, 3, 2)[gl_VertexID % 6];\n"
    "    vec2 a = vec2(quad % 12 + corner % 2, quad / 12 + corner / 2) * vec2(0.5236, 0.3927);\n"
    "    vec3 n = vec3(cos(a.x) * sin(a.y), cos(a.y), sin(a.x) * sin(a.y));\n"
    "    vec3 light = ambient + direct * max(dot(n, towards), 0.0) + color.a;\n"
    "    vec3 x = color.rgb * color.rgb * light * fog.a + fog.rgb;\n"
    "    shown = x * (1.08 * x + 0.085) / (x * (x + 0.335) + 0.0075);\n"
    "    gl_Position = projection * view * vec4(sphere.xyz + n * sphere.w, 1.0);\n"
    "}\n",
    "#version 330 core\n"
    "in vec3 shown; out vec4 pixel; void main() { pixel = vec4(shown, 1.0); }\n"};

uint32_t draw_open(void)
{
    const GLuint program = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        const GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, &shaders[i], NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    GLint linked;
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);

    /* Farwood restores what it changes, so this is set only once. */
    GLuint no_vertices;
    glGenVertexArrays(1, &no_vertices);
    glBindVertexArray(no_vertices);
    glUseProgram(program);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    return linked ? program : 0;
}

static float channel(uint32_t color, int shift)
{
    return (float)(color >> shift & 255) / 255;
}

static void sphere(GLuint program, const fw_frame *frame, fw_vec3 at, double radius, uint32_t color,
                   float glow)
{
    const fw_vec3 eye = frame->camera.position, away = {at.x - eye.x, at.y - eye.y, at.z - eye.z};
    const double distance = hypot(hypot(away.x, away.z), away.y);
    if (distance > frame->distance || distance < radius + 1)
        return;
    const fw_gl_light light = fw_gl_lighting(frame, NULL, at);
    glUniform3fv(glGetUniformLocation(program, "towards"), 1, light.towards);
    glUniform3fv(glGetUniformLocation(program, "direct"), 1, light.direct);
    glUniform3fv(glGetUniformLocation(program, "ambient"), 1, light.ambient);
    glUniform4fv(glGetUniformLocation(program, "fog"), 1, light.fog);
    glUniform4f(glGetUniformLocation(program, "color"), channel(color, 16), channel(color, 8),
                channel(color, 0), glow);
    glUniform4f(glGetUniformLocation(program, "sphere"), (float)away.x, (float)away.y,
                (float)away.z, (float)radius);
    glDrawArrays(GL_TRIANGLES, 0, SPHERE_VERTICES);
}

void draw_things(uint32_t program, const game *g, const fw_frame *frame)
{
    const fw_matrices m = fw_camera_matrices(&frame->camera, false);
    glUniformMatrix4fv(glGetUniformLocation(program, "view"), 1, GL_FALSE, m.view);
    glUniformMatrix4fv(glGetUniformLocation(program, "projection"), 1, GL_FALSE, m.projection);

    static const struct {
        double right, up, ahead, radius;
        uint32_t color; /* 0 selects the fighter's colour */
    } parts[] = {{0, 0.7, 0, 0.55, 0},
                 {0, 1.45, 0, 0.33, 0},
                 {-0.25, 0.15, 0.1, 0.2, 0x302820},
                 {0.25, 0.15, 0.1, 0.2, 0x302820},
                 {-0.13, 1.52, 0.27, 0.08, 0xffffff},
                 {0.13, 1.52, 0.27, 0.08, 0xffffff}};
    for (const fighter *f = g->fighters + 1; f < g->fighters + g->fighter_count; f++) {
        for (size_t i = 0; f->target && i < sizeof parts / sizeof *parts; i++) {
            fw_vec3 at = f->mover.position;
            at.x += f->aim.x * parts[i].ahead - f->aim.z * parts[i].right;
            at.y += parts[i].up;
            at.z += f->aim.z * parts[i].ahead + f->aim.x * parts[i].right;
            sphere(program, frame, at, parts[i].radius,
                   parts[i].color ? parts[i].color : f->kind->color, f->flinch > 0 ? 8 : 0);
        }
    }
    for (const shot *s = g->shots; s < g->shots + MOST_SHOTS; s++)
        if (s->kind)
            sphere(program, frame, s->position,
                   s->body ? s->kind->radius : s->kind->blast * (0.7 - 2 * s->seconds),
                   s->kind->color, s->body ? 1 : 5);
}

/* Coordinates count from the bottom centre, in hundredths of the picture's height. */
static void box(const fw_camera *camera, double x, double y, double width, double height,
                uint32_t color)
{
    const double unit = camera->height / 100.0;
    glScissor((GLint)(camera->width / 2.0 + x * unit), (GLint)(y * unit),
              (GLsizei)fmax(width * unit, 0), (GLsizei)(height * unit));
    glClearColor(channel(color, 16), channel(color, 8), channel(color, 0), 1);
    glClear(GL_COLOR_BUFFER_BIT);
}

void draw_gauges(const game *g, const fw_camera *camera, size_t chosen_shot)
{
    const fighter *player = g->fighters;
    glEnable(GL_SCISSOR_TEST);
    box(camera, -0.3, 49.7, 0.6, 0.6, 0xffffff);
    box(camera, -40.5, 2.5, 81, 4, player->flinch > 0 ? 0xffffff : 0x202428);
    box(camera, -40, 3, 32 * player->health / player->kind->health, 3, 0xe04848);
    box(camera, 8, 3, 32 * player->energy / FULL_ENERGY, 3, 0x48a0f0);
    for (size_t i = 0; i < PLAYERS_SHOTS; i++)
        box(camera, -5.5 + 4 * (double)i, 3, 3, i == chosen_shot ? 3 : 1, g->level.shots[i].color);

    /* A compass, on which near camps are tall and cleared ones green. */
    box(camera, -41, 96.5, 82, 0.4, 0x202428);
    for (const camp *c = g->camps; c < g->camps + g->camp_count; c++) {
        const double x = c->site.position.x - camera->position.x;
        const double z = c->site.position.z - camera->position.z;
        const fw_vec3 f = camera->forward;
        const double bearing = atan2(z * f.x - x * f.z, x * f.x + z * f.z);
        const double size = 0.8 + 120 / (hypot(x, z) + 30);
        box(camera, bearing * 12.7 - 0.4, 96.5 - size, 0.8, size, c->foes ? 0xe04848 : 0x50c060);
    }
    glDisable(GL_SCISSOR_TEST);
}
