#include "io/gdal_library.h"

#include "base/error.h"
#include "base/memory.h"

#include <dlfcn.h>
#include <pthread.h>

fwi_gdal_functions fwi_gdal;

/*
 * Only these are registered, since a sidecar or a VRT's source is opened with any that is. They are
 * tried in order, and EHdr takes any file that has a .hdr beside it.
 */
const char *const fwi_gdal_drivers[] = {"GTiff",   "VRT",  "AAIGrid", "HFA", "SRTMHGT", "DTED",
                                        "USGSDEM", "SAGA", "BT",      "XYZ", "EHdr",    NULL};

static const char *const options[FWI_GDAL_OPTIONS][2] = {
    /* No name is allowed, and what does not check that finds a proxy that curl cannot use. */
    {"CPL_VSIL_CURL_ALLOWED_FILENAME", "none"},
    {"CPL_VSIL_CURL_ALLOWED_EXTENSIONS", ","},
    {"GDAL_HTTP_PROXY", "none://none"},
    {"GDAL_HTTPS_PROXY", "none://none"},
    {"GDAL_VRT_ENABLE_PYTHON", "NO"},
    {"CPL_VSIL_GZIP_WRITE_PROPERTIES", "NO"}, /* a file beside the user's */
    {"GTIFF_REPORT_COMPD_CS", "YES"},
    {"GTIFF_HONOUR_NEGATIVE_SCALEY", "YES"},
    {"GTIFF_POINT_GEO_IGNORE", "YES"}, /* its shift of half a cell would round the place */
    {"AAIGRID_DATATYPE", "Float64"},   /* it guesses the type from the first rows */
};

static char load_failure[256];

static bool find(void *library, const char *name, void *out_function)
{
    void *const address = dlsym(library, name);
    memcpy(out_function, &address, sizeof address);
    return address != NULL;
}

static void load(void)
{
    void *library = dlopen(FWI_GDAL_LIBRARY, RTLD_LAZY | RTLD_LOCAL);
    bool found = library != NULL;
#define FIND(name) found = found && find(library, #name, &fwi_gdal.name);
    FWI_GDAL_FUNCTIONS(FIND)
    FWI_OSR_FUNCTIONS(FIND)
    FWI_OGR_FUNCTIONS(FIND)
#undef FIND
    if (!found) {
        (void)snprintf(load_failure, sizeof load_failure, "%s", dlerror());
        return;
    }
    for (const char *const *driver = fwi_gdal_drivers; *driver; driver++) {
        char name[64];
        void (*register_driver)(void);
        (void)snprintf(name, sizeof name, "GDALRegister_%s", *driver);
        if (find(library, name, &register_driver))
            register_driver();
    }
}

fw_result fwi_gdal_load(const char *path, fw_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, load);
    return *load_failure
               ? FWI_FAIL(error, FW_ERROR_FILE, "%s: reading it needs GDAL: %s", path, load_failure)
               : FW_OK;
}

/* libtiff only warns of a tag that is cut off, and the map would load without its scale. */
static void CPL_STDCALL note_problem(CPLErr severity, CPLErrorNum number, const char *message)
{
    fwi_gdal_scope *scope = fwi_gdal.CPLGetErrorHandlerUserData();
    if (*scope->problem || (severity < CE_Failure && !strstr(message, "IO error")))
        return;
    scope->out_of_memory = number == CPLE_OutOfMemory;
    (void)snprintf(scope->problem, sizeof scope->problem, "%.*s", (int)strcspn(message, "\n"),
                   message);
}

static CPLHTTPResult *refuse_fetch(const char *url, CSLConstList fetch_options,
                                   GDALProgressFunc progress, void *progress_user,
                                   CPLHTTPFetchWriteFunc write, void *write_user, void *user)
{
    (void)url, (void)fetch_options, (void)progress, (void)progress_user;
    (void)write, (void)write_user, (void)user;
    CPLHTTPResult *result = fwi_gdal.CPLCalloc(1, sizeof *result);
    result->nStatus = 1;
    result->pszErrBuf = fwi_gdal.CPLStrdup("Farwood opens local files only");
    return result;
}

void fwi_gdal_enter(fwi_gdal_scope *scope)
{
    *scope = (fwi_gdal_scope){0};
    for (size_t i = 0; i < FWI_GDAL_OPTIONS; i++) {
        const char *value = fwi_gdal.CPLGetThreadLocalConfigOption(options[i][0], NULL);
        scope->host_options[i] = value ? fwi_gdal.CPLStrdup(value) : NULL;
        fwi_gdal.CPLSetThreadLocalConfigOption(options[i][0], options[i][1]);
    }
    fwi_gdal.CPLPushErrorHandlerEx(note_problem, scope);
    fwi_gdal.CPLHTTPPushFetchCallback(refuse_fetch, NULL);
}

void fwi_gdal_leave(fwi_gdal_scope *scope)
{
    fwi_gdal.CPLHTTPPopFetchCallback();
    fwi_gdal.CPLPopErrorHandler();
    for (size_t i = 0; i < FWI_GDAL_OPTIONS; i++) {
        fwi_gdal.CPLSetThreadLocalConfigOption(options[i][0], scope->host_options[i]);
        fwi_gdal.VSIFree(scope->host_options[i]);
    }
}
