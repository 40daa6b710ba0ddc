#include "render/headless.h"

#include "common/errors.h"

#include <epoxy/egl.h>

#include <string.h>

/* A request for 3.3 core gets the highest version that is compatible with it. */
static bool try_display(headless *gl, EGLDisplay display)
{
    static const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION,
                                     3,
                                     EGL_CONTEXT_MINOR_VERSION,
                                     3,
                                     EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                     EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                     EGL_NONE};
    static const EGLint es_version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    const bool es = gl->es;
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                             es ? EGL_OPENGL_ES3_BIT : EGL_OPENGL_BIT, EGL_NONE};
    if (display == EGL_NO_DISPLAY || !eglInitialize(display, NULL, NULL))
        return false;
    *gl = (headless){display, EGL_NO_CONTEXT, es};
    EGLConfig config;
    EGLint count = 0;
    if (eglBindAPI(es ? EGL_OPENGL_ES_API : EGL_OPENGL_API) &&
        eglChooseConfig(display, wanted, &config, 1, &count) && count)
        gl->context = eglCreateContext(display, config, EGL_NO_CONTEXT, es ? es_version : version);
    if (gl->context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, gl->context))
        return true;
    headless_close(gl);
    gl->es = es;
    return false;
}

static bool try_cards(headless *gl)
{
    EGLDeviceEXT devices[16];
    EGLint count = 0;
    if (!epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device") ||
        !eglQueryDevicesEXT(COUNT(devices), devices, &count))
        return false;
    for (EGLint i = 0; i < count; i++) {
        const char *extensions = eglQueryDeviceStringEXT(devices[i], EGL_EXTENSIONS);
        if (extensions && !strstr(extensions, "EGL_MESA_device_software") &&
            try_display(gl, eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL)))
            return true;
    }
    return false;
}

static bool try_surfaceless(headless *gl)
{
    return epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless") &&
           try_display(gl, eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL));
}

static bool open_context(headless *gl, bool es, fw_error *error)
{
    *gl = (headless){.es = es};
    if (epoxy_has_egl() && (try_cards(gl) || try_surfaceless(gl) ||
                            try_display(gl, eglGetDisplay(EGL_DEFAULT_DISPLAY))))
        return true;
    return REFUSE(error,
                  "cannot get an OpenGL %s context through EGL; on Debian or Ubuntu, "
                  "install libegl-mesa0 and libgl1-mesa-dri",
                  es ? "ES 3.0" : "3.3");
}

bool headless_open(headless *gl, fw_error *error)
{
    return open_context(gl, false, error);
}

bool headless_open_es(headless *gl, fw_error *error)
{
    return open_context(gl, true, error);
}

void headless_close(headless *gl)
{
    if (!gl->display)
        return;
    eglMakeCurrent(gl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    if (gl->context)
        eglDestroyContext(gl->display, gl->context);
    eglTerminate(gl->display);
    *gl = (headless){0};
}
