/* Calls into each library that it is linked with, and prints a height that it read from a save. */
#include <farwood/client.h>
#include <farwood/farwood.h>
#include <farwood/gl.h>
#include <farwood/io.h>
#include <farwood/model_files.h>
#include <farwood/save.h>
#include <farwood/server.h>

#include <stdio.h>
#include <stdlib.h>

double height_from_cpp(const fw_world *world);

static fw_error error;

static void check(fw_result result)
{
    if (result != FW_OK) {
        puts(error.message);
        exit(1);
    }
}

int main(int argc, char **argv)
{
    if (argc != 2)
        return 2;
    fw_save *save;
    check(fw_save_open(argv[1], NULL, &save, &error));
    printf("%.3f\n", height_from_cpp(fw_save_world(save)));
    fw_save_close(save);
#ifdef WITH_ALL
    fw_world_file *file;
    check(fw_world_file_load("island", NULL, &file, &error));
    fw_world_file_destroy(file);
    fw_gl_destroy(NULL);
    fw_server_destroy(NULL);
    fw_enet_destroy(NULL);
#endif
    return 0;
}
