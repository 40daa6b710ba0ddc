// Every public header must compile as C++17.
#include <farwood/client.h>
#include <farwood/farwood.h>
#include <farwood/gl.h>
#include <farwood/io.h>
#include <farwood/model_files.h>
#include <farwood/save.h>
#include <farwood/server.h>

extern "C" double height_from_cpp(const fw_world *world)
{
    return fw_world_height(world, 100, 200);
}
