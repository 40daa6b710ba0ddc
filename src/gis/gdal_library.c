#include "gis/gdal_library.h"

#include "base/error.h"
#include "base/memory.h"
#include "gis/sandbox.h"

#include <dlfcn.h>
#include <pthread.h>

fwi_gdal_functions fwi_gdal;
fwi_libtiff_functions fwi_libtiff;

/*
 * The options below keep these drivers off the network even without a sandbox. Drivers are tried in
 * order, and EHdr is last because it accepts any file that has a .hdr beside it.
 */
static const char *const basic_drivers[] = {"GTiff", "VRT",     "AAIGrid", "HFA", "SRTMHGT",
                                            "DTED",  "USGSDEM", "SAGA",    "BT",  "PNG",
                                            "XYZ",   "EHdr",    NULL};

/* For tree lists, by the names of the functions that register them. */
static const char *const vector_drivers[] = {"GeoJSON", "GeoJSONSeq", "Shape", "GeoPackage", NULL};

/*
 * MEM lets a VRT name an address in this process as its source. The rest are clients of services,
 * which would make folders for their caches before they failed.
 */
static const char *const unwanted_drivers[] = {
    "MEM",   "HTTP",     "WMS",      "WMTS", "WCS",           "OGCAPI", "DAAS",
    "EEDAI", "PLMOSAIC", "PLSCENES", "NGW",  "PostGISRaster", NULL};

static const char *const options[FWI_GDAL_OPTIONS][2] = {
    /*
     * No remote file name is allowed. Code that skips that check meets a proxy that curl cannot
     * use.
     */
    {"CPL_VSIL_CURL_ALLOWED_FILENAME", "none"},
    {"CPL_VSIL_CURL_ALLOWED_EXTENSIONS", ","},
    {"GDAL_HTTP_PROXY", "none://none"},
    {"GDAL_HTTPS_PROXY", "none://none"},
    {"GDAL_VRT_ENABLE_PYTHON", "NO"},
    {"CPL_VSIL_GZIP_WRITE_PROPERTIES", "NO"}, /* it would write beside the user's file */
    {"GDAL_NUM_THREADS", "1"}, /* its pool of threads is shared with the host, and not confined */
    {"GTIFF_REPORT_COMPD_CS", "YES"},
    {"GTIFF_HONOUR_NEGATIVE_SCALEY", "YES"},
    {"GTIFF_POINT_GEO_IGNORE", "YES"}, /* its shift of half a cell would round the place */
    {"AAIGRID_DATATYPE", "Float64"},   /* it guesses the type from the first rows */
};

static char load_failure[256];

/* H5Eset_auto2, or NULL if GDAL has no HDF5. */
static int (*set_hdf5_printer)(int64_t stack, void (*print)(void), void *user);

static bool find(void *library, const char *name, void *out_function)
{
    void *const address = dlsym(library, name);
    memcpy(out_function, &address, sizeof address);
    return address != NULL;
}

static void register_each(void *library, const char *prefix, const char *const *drivers)
{
    for (; *drivers; drivers++) {
        char name[64];
        void (*register_driver)(void);
        (void)snprintf(name, sizeof name, "%s%s", prefix, *drivers);
        if (find(library, name, &register_driver))
            register_driver();
    }
}

/* A host that has registered drivers keeps them, and gains only the basic ones. */
static void register_drivers(void *library)
{
    if (fwi_gdal.GDALGetDriverCount() > 0 || !fwi_sandbox_is_available()) {
        register_each(library, "GDALRegister_", basic_drivers);
        register_each(library, "RegisterOGR", vector_drivers);
        return;
    }
    fwi_gdal.GDALAllRegister();
    for (const char *const *name = unwanted_drivers; *name; name++) {
        GDALDriverH driver = fwi_gdal.GDALGetDriverByName(*name);
        if (driver) {
            fwi_gdal.GDALDeregisterDriver(driver);
            fwi_gdal.GDALDestroyDriver(driver);
        }
    }
}

/* If GDAL has a private libtiff, dlsym() would find another library's copy, so none is used. */
static void find_libtiff(void *library)
{
    GDALDriverH driver = fwi_gdal.GDALGetDriverByName("GTiff");
    const char *version = driver ? fwi_gdal.GDALGetMetadataItem(driver, "LIBTIFF", NULL) : NULL;
    fwi_libtiff_functions found;
    if (version && strcmp(version, "INTERNAL") != 0 &&
        find(library, "TIFFGetField", &found.TIFFGetField) &&
        find(library, "TIFFScanlineSize64", &found.TIFFScanlineSize64) &&
        find(library, "TIFFReadScanline", &found.TIFFReadScanline))
        fwi_libtiff = found;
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
    register_drivers(library);
    find_libtiff(library);
    (void)find(library, "H5Eset_auto2", &set_hdf5_printer);
}

void fwi_gdal_silence_hdf5(void)
{
    if (set_hdf5_printer)
        (void)set_hdf5_printer(0, NULL, NULL);
}

const char *const *fwi_gdal_drivers(void)
{
    return fwi_sandbox_is_available() ? NULL : basic_drivers;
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

bool fwi_gdal_has_driver(GDALDatasetH dataset, const char *name)
{
    GDALDriverH driver = fwi_gdal.GDALGetDatasetDriver(dataset);
    return driver && strcmp(fwi_gdal.GDALGetDescription(driver), name) == 0;
}

/* With "./" a relative name cannot be taken for an address or a connection string. */
fwi_gdal_name fwi_gdal_name_of(const char *prefix, const char *path)
{
    fwi_gdal_name name;
    (void)snprintf(name.text, sizeof name.text, "%s%s%s", prefix, *path == '/' ? "" : "./", path);
    return name;
}
