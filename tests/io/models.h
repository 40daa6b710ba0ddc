/* Loads triangle models, and says what they look like. */
#ifndef MODELS_H
#define MODELS_H

#include "fixture.h"

#include <farwood/model_files.h>

/* Fails the test if it cannot. The caller destroys the result. */
fw_model_file *load_model(const char *path);

/* The last warning of the last load, or an empty string. */
const char *model_warning(void);

void assert_model_refused(const char *path, fw_result expected, const char *cause);

/* Turns single quotes into the double ones of JSON. */
char *requote(char *text);

/* Red above blue on the left, and green above a white hole on the right. */
void write_quarters(const char *path, uint32_t side);

/* What is drawn at (x, y), seen along z: 0xrrggbb, or -1 for a hole. */
int colour_at(const fw_model *m, double x, double y);

typedef struct measures {
    double area, volume, red_area;
} measures;

measures measure(const fw_model *m, int tier);

/* What Draco's encoder makes of the triangle (0, 0, 0), (1, 0, 0), (0, 1, 0). Attribute 0 is the
 * position, and attribute 1 is uv = xy as bytes. */
#define DRACO_TRIANGLE_BYTES "90"
#define DRACO_TRIANGLE_URI                                                                         \
    "data:application/"                                                                            \
    "octet-stream;base64,"                                                                         \
    "RFJBQ08CAgEAAAABAwEAAQIBAgAJAwAAAwICAAEAAQAAAAAAAAAAAAAAAAAAgD8AAAAAAAAAAAAAAAAAAIA/"         \
    "AAAAAAABAQADA60qVRUDoHqBZAAAAAD/AAAA"

#endif
