/*
 * GDAL, loaded when the first geographic file is opened. So a program that opens none neither needs
 * it nor waits for it, and no program links it.
 */
#ifndef FWI_GDAL_LIBRARY_H
#define FWI_GDAL_LIBRARY_H

#include "base/error.h"

#include <cpl_conv.h>
#include <cpl_http.h>
#include <gdal.h>
#include <gdal_alg.h>
#include <gdal_utils.h>
#include <ogr_api.h>
#include <ogr_srs_api.h>

/* clang-format off */
#define FWI_GDAL_FUNCTIONS(X) \
    X(GDALAllRegister) X(GDALGetDriverCount) X(GDALGetDriverByName) X(GDALDeregisterDriver) \
    X(GDALDestroyDriver) X(GDALIdentifyDriverEx) X(GDALGetMetadata) X(GDALGetInternalHandle) \
    X(GDALCopyWords) X(VSIReadDirRecursive) X(CSLDestroy) X(OSRIsProjected) \
    X(CPLCalloc) X(CPLStrdup) X(VSIFree) X(CPLGetThreadLocalConfigOption) \
    X(CPLSetThreadLocalConfigOption) X(CPLPushErrorHandlerEx) X(CPLPopErrorHandler) \
    X(CPLGetErrorHandlerUserData) X(CPLHTTPPushFetchCallback) X(CPLHTTPPopFetchCallback) \
    X(GDALOpenEx) X(GDALClose) X(GDALFlushCache) X(GDALGetDatasetDriver) X(GDALGetDescription) \
    X(GDALGetMetadataItem) X(GDALGetGeoTransform) X(GDALGetSpatialRef) X(GDALGetRasterXSize) \
    X(GDALGetRasterYSize) X(GDALGetRasterCount) X(GDALGetRasterBand) X(GDALGetBlockSize) \
    X(GDALGetRasterDataType) X(GDALGetDataTypeSizeBytes) X(GDALGetRasterNoDataValue) \
    X(GDALGetRasterScale) X(GDALGetRasterOffset) X(GDALGetRasterUnitType) X(GDALGetMaskFlags) \
    X(GDALGetMaskBand) X(GDALGetRasterColorInterpretation) X(GDALRasterIO) X(OSRIsGeographic) \
    X(OSRIsVertical) X(OSRGetAngularUnits) X(OSRGetLinearUnits) X(OSRGetTargetLinearUnits) \
    X(OSRGetName) X(OSRExportToProj4) X(CPLsnprintf) X(GDALGetProjectionRef) \
    X(GDALCreateGenImgProjTransformer2) X(GDALGenImgProjTransform) \
    X(GDALDestroyGenImgProjTransformer) X(GDALWarp) X(GDALWarpAppOptionsNew) \
    X(GDALWarpAppOptionsFree)
#define FWI_OSR_FUNCTIONS(X) \
    X(OSRClone) X(OSRDemoteTo2D) X(OSRGetAuthorityName) X(OSRGetAuthorityCode) X(OSRIsLocal) \
    X(OSRExportToWkt) X(OSRRelease) X(OSRNewSpatialReference) X(OSRSetAxisMappingStrategy) \
    X(OSRSetFromUserInput) X(OCTNewCoordinateTransformation) X(OCTTransform) \
    X(OCTDestroyCoordinateTransformation) X(CPLQuietErrorHandler)
#define FWI_OGR_FUNCTIONS(X) \
    X(GDALDatasetGetLayerCount) X(GDALDatasetGetLayer) X(OGR_L_GetName) X(OGR_L_GetGeomType) \
    X(OGR_L_GetLayerDefn) X(OGR_L_GetSpatialRef) X(OGR_L_GetNextFeature) X(OGR_FD_GetFieldIndex) \
    X(OGR_FD_GetFieldCount) X(OGR_FD_GetFieldDefn) X(OGR_Fld_GetNameRef) X(OGR_F_Destroy) \
    X(OGR_F_IsFieldSetAndNotNull) X(OGR_F_GetFieldAsDouble) X(OGR_F_GetFieldAsString) \
    X(OGR_F_GetGeometryRef) X(OGR_GT_Flatten) X(OGR_G_IsEmpty) X(OGR_G_GetGeometryType) \
    X(OGR_G_GetGeometryCount) X(OGR_G_GetGeometryRef) X(OGR_G_GetEnvelope) X(CPLIsUTF8) \
    X(CPLRecode)
/* clang-format on */

typedef struct fwi_gdal_functions {
#define FWI_DECLARE(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses) */
    FWI_GDAL_FUNCTIONS(FWI_DECLARE)
    FWI_OSR_FUNCTIONS(FWI_DECLARE)
    FWI_OGR_FUNCTIONS(FWI_DECLARE)
#undef FWI_DECLARE
} fwi_gdal_functions;

/* Usable once fwi_gdal_load() has succeeded. */
extern fwi_gdal_functions fwi_gdal;

/* The libtiff that GDAL uses. All are NULL if GDAL has a private copy. */
typedef struct fwi_libtiff_functions {
    int (*TIFFGetField)(void *tiff, uint32_t tag, ...);
    uint64_t (*TIFFScanlineSize64)(void *tiff);
    int (*TIFFReadScanline)(void *tiff, void *out, uint32_t row, uint16_t sample);
} fwi_libtiff_functions;

extern fwi_libtiff_functions fwi_libtiff;

/*
 * The drivers that a raster may be opened with, as GDALOpenEx() takes them. Where there is a
 * sandbox this is NULL, which allows every driver, so open rasters only within the sandbox.
 */
const char *const *fwi_gdal_drivers(void);

/* HDF5 prints its failures, and even netCDF's probes, unless each thread tells it not to. */
void fwi_gdal_silence_hdf5(void);

/* Loads GDAL once for the process. `path` names the file that needs it, for the message. */
fw_result fwi_gdal_load(const char *path, fw_error *error);

enum { FWI_GDAL_OPTIONS = 11 };

/*
 * A scope surrounds calls into GDAL on one thread. Within it GDAL prints nothing, its first error
 * is kept here, and its HTTP client is off.
 */
typedef struct fwi_gdal_scope {
    char *host_options[FWI_GDAL_OPTIONS];
    char problem[256]; /* the first failure, or the first sign of a truncated file */
    bool out_of_memory;
    bool is_intact; /* the file is not damaged, and `problem` is the whole message */
} fwi_gdal_scope;

void fwi_gdal_enter(fwi_gdal_scope *scope);
void fwi_gdal_leave(fwi_gdal_scope *scope);

typedef struct fwi_gdal_name {
    char text[4200];
} fwi_gdal_name;

/* The name under which GDAL opens a local path. `prefix` is "", or such as "/vsizip/". */
fwi_gdal_name fwi_gdal_name_of(const char *prefix, const char *path);

/* Whether the dataset was opened by the driver with this short name, such as "GTiff". */
bool fwi_gdal_has_driver(GDALDatasetH dataset, const char *name);

#endif
