#include "io/trees/tree_features.h"

#include "gis/gdal_library.h"
#include "io/trees/tree_columns.h"

#include <inttypes.h>
#include <math.h>

enum { NO_FIELD = -1 };

typedef struct fields {
    int species, yaw, scale;
} fields;

bool fwi_is_feature_path(const char *path)
{
    static const char *const extensions[] = {"geojson", "json", "geojsonl", "shp", "zip", "gpkg"};
    for (size_t i = 0; i < FWI_COUNT(extensions); i++)
        if (fwi_span_is(fwi_path_extension(path), extensions[i]))
            return true;
    return false;
}

static GDALDatasetH open_name(const char *name)
{
    static const char *const drivers[] = {"GeoJSON", "GeoJSONSeq", "ESRI Shapefile", "GPKG", NULL};
    return fwi_gdal.GDALOpenEx(name, GDAL_OF_VECTOR | GDAL_OF_VERBOSE_ERROR, drivers, NULL, NULL);
}

/*
 * The part of an archive's member by which GDAL opens it: a Shapefile's folder, whose Shapefiles
 * are then layers, or the whole path. False for other members, such as the "._a.shp" of a Mac.
 */
static bool find_dataset_in_member(const char *member, fwi_span *out_dataset)
{
    const char *name = fwi_path_name(member);
    const fwi_span extension = fwi_path_extension(member);
    *out_dataset = fwi_span_of(member);
    if (fwi_span_is(extension, "shp"))
        out_dataset->length = (size_t)(name - member);
    return *name != '.' && fwi_is_feature_path(member) && !fwi_span_is(extension, "zip") &&
           !fwi_span_is(extension, "json");
}

/* GDAL by itself finds only Shapefiles at the top of an archive, or an archive's only file. */
static GDALDatasetH search_archive(const char *archive, fwi_gdal_scope *scope)
{
    char **members = fwi_gdal.VSIReadDirRecursive(archive);
    if (!members)
        return NULL;
    fwi_span found = {0};
    bool several = false;
    for (char **member = members; *member; member++) {
        fwi_span dataset;
        if (!find_dataset_in_member(*member, &dataset))
            continue;
        several |= found.text && !fwi_span_equals(found, dataset);
        found = dataset;
    }
    fwi_gdal_name name;
    scope->is_intact = several || !found.text ||
                       snprintf(name.text, sizeof name.text, "%s/%.*s", archive, (int)found.length,
                                found.text) >= (int)sizeof name.text;
    fwi_gdal.CSLDestroy(members);
    if (scope->is_intact) {
        (void)snprintf(scope->problem, sizeof scope->problem, "holds %s; unpack it",
                       several ? "several lists" : "no Shapefile, GeoJSON or GeoPackage");
        return NULL;
    }
    *scope->problem = '\0';
    return open_name(name.text);
}

static GDALDatasetH open_path(const char *path, fwi_gdal_scope *scope)
{
    const bool is_archive = fwi_span_is(fwi_path_extension(path), "zip");
    const fwi_gdal_name name = fwi_gdal_name_of(is_archive ? "/vsizip/" : "", path);
    GDALDatasetH dataset = open_name(name.text);
    return dataset || !is_archive ? dataset : search_archive(name.text, scope);
}

/* How likely a layer is to hold the trees. Returns 0 if it cannot. */
static int rank_layer(OGRLayerH layer, fwi_span wanted)
{
    const fwi_span name = fwi_span_of(fwi_gdal.OGR_L_GetName(layer));
    if (wanted.length > 0)
        return fwi_span_equals(name, wanted);
    const OGRwkbGeometryType type = fwi_gdal.OGR_GT_Flatten(fwi_gdal.OGR_L_GetGeomType(layer));
    if (type == wkbNone)
        return 0;
    return type == wkbPoint || type == wkbMultiPoint ? 2 + fwi_span_has(name, "tree") : 1;
}

static fw_result choose_layer(const fwi_tree_import *import, GDALDatasetH dataset,
                              OGRLayerH *out_layer, fw_error *error)
{
    char names[400] = "";
    int best = 0, ties = 0;
    for (int i = 0; i < fwi_gdal.GDALDatasetGetLayerCount(dataset); i++) {
        OGRLayerH layer = fwi_gdal.GDALDatasetGetLayer(dataset, i);
        const int rank = rank_layer(layer, import->keys->list_layer.text);
        if (rank > best)
            *out_layer = layer;
        ties = rank > best ? 1 : ties + (rank == best);
        best = rank > best ? rank : best;
        const size_t length = strlen(names);
        (void)snprintf(names + length, sizeof names - length, "%s%s", i ? ", " : "",
                       fwi_gdal.OGR_L_GetName(layer));
    }
    if (best > 0 && ties == 1)
        return FW_OK;
    return FWI_FAIL(error, FW_ERROR_FORMAT,
                    "%s: set trees.list_layer to the layer that has the trees' places; it has %s",
                    import->path, *names ? names : "none");
}

static fw_result find_fields(const fwi_tree_import *import, OGRLayerH layer, fields *out,
                             fw_error *error)
{
    const fwi_span wanted = import->keys->list_species.text;
    OGRFeatureDefnH definition = fwi_gdal.OGR_L_GetLayerDefn(layer);
    *out = (fields){NO_FIELD, fwi_gdal.OGR_FD_GetFieldIndex(definition, "yaw"),
                    fwi_gdal.OGR_FD_GetFieldIndex(definition, "scale")};
    size_t best = 0;
    for (int i = 0; i < fwi_gdal.OGR_FD_GetFieldCount(definition); i++) {
        const char *name = fwi_gdal.OGR_Fld_GetNameRef(fwi_gdal.OGR_FD_GetFieldDefn(definition, i));
        const size_t rank = fwi_species_column_rank(fwi_span_of(name), wanted);
        out->species = rank > best ? i : out->species;
        best = rank > best ? rank : best;
    }
    return fwi_species_column_check(best > 0, wanted, import->path, import->desc, error);
}

static double read_number(OGRFeatureH feature, int field)
{
    return field != NO_FIELD && fwi_gdal.OGR_F_IsFieldSetAndNotNull(feature, field)
               ? fwi_gdal.OGR_F_GetFieldAsDouble(feature, field)
               : NAN;
}

/* Each point is a tree. An outline, such as a crown's, gives one tree at the middle of its box. */
static fw_result add_geometry(fwi_tree_import *import, OGRGeometryH geometry, fwi_tree_row *row,
                              fw_error *cause)
{
    if (!geometry || fwi_gdal.OGR_G_IsEmpty(geometry))
        return fwi_tree_import_add(import, row, cause);
    const bool is_group =
        fwi_gdal.OGR_GT_Flatten(fwi_gdal.OGR_G_GetGeometryType(geometry)) == wkbMultiPoint;
    const int count = is_group ? fwi_gdal.OGR_G_GetGeometryCount(geometry) : 1;
    fw_result result = FW_OK;
    for (int i = 0; i < count && result == FW_OK; i++) {
        OGREnvelope box;
        fwi_gdal.OGR_G_GetEnvelope(is_group ? fwi_gdal.OGR_G_GetGeometryRef(geometry, i) : geometry,
                                   &box);
        row->place[0] = (box.MinX + box.MaxX) / 2;
        row->place[1] = (box.MinY + box.MaxY) / 2;
        result = fwi_tree_import_add(import, row, cause);
    }
    return result;
}

static fw_result add_feature(fwi_tree_import *import, OGRFeatureH feature, const fields *from,
                             uint64_t number, fw_error *cause)
{
    fwi_tree_row row = {.number = number,
                        .place = {NAN, NAN},
                        .y = NAN,
                        .yaw = read_number(feature, from->yaw),
                        .scale = read_number(feature, from->scale)};
    if (row.scale < 0.1 || row.scale > 10)
        return FWI_FAIL(cause, FW_ERROR_FORMAT, "scale: it must be from 0.1 to 10");
    const char *species =
        from->species == NO_FIELD ? "" : fwi_gdal.OGR_F_GetFieldAsString(feature, from->species);

    /* GDAL passes on the bytes of a Shapefile that does not state its code page. */
    char *recoded =
        fwi_gdal.CPLIsUTF8(species, -1) ? NULL : fwi_gdal.CPLRecode(species, "CP1252", "UTF-8");
    row.species = fwi_span_of(recoded ? recoded : species);
    const fw_result result =
        add_geometry(import, fwi_gdal.OGR_F_GetGeometryRef(feature), &row, cause);
    fwi_gdal.VSIFree(recoded);
    return result;
}

static fw_result read_layer(fwi_tree_import *import, OGRLayerH layer, fw_error *error)
{
    fields from;
    fw_result result = find_fields(import, layer, &from, error);
    import->axes = FWI_MAP_AXES;
    import->stated_system = fwi_gdal_system_text(fwi_gdal.OGR_L_GetSpatialRef(layer));
    import->list->has_yaw = from.yaw != NO_FIELD;
    import->list->has_scale = from.scale != NO_FIELD;
    OGRFeatureH feature;
    for (uint64_t number = 1; result == FW_OK && (feature = fwi_gdal.OGR_L_GetNextFeature(layer));
         number++) {
        fw_error cause;
        result = add_feature(import, feature, &from, number, &cause);
        fwi_gdal.OGR_F_Destroy(feature);
        if (result != FW_OK)
            fwi_explain(error, "%s: feature %" PRIu64 ": %s", import->path, number, cause.message);
    }
    return result;
}

fw_result fwi_tree_features_read(fwi_tree_import *import, fw_error *error)
{
    fwi_file file; /* opened only for the usual errors about a missing or empty file */
    fw_result result = fwi_file_open(import->path, &file, error);
    if (result != FW_OK)
        return result;
    fwi_file_close(&file);
    result = fwi_gdal_load(import->path, error);
    if (result != FW_OK)
        return result;

    fwi_gdal_scope scope;
    fwi_gdal_enter(&scope);
    GDALDatasetH dataset = open_path(import->path, &scope);
    if (dataset) {
        OGRLayerH layer = NULL;
        result = choose_layer(import, dataset, &layer, error);
        if (result == FW_OK)
            result = read_layer(import, layer, error);
        fwi_gdal.GDALClose(dataset);
    }
    fwi_gdal_leave(&scope);
    if (scope.is_intact)
        return FWI_FAIL(error, FW_ERROR_FORMAT, "%s: %s", import->path, scope.problem);
    if (result == FW_OK && (!dataset || *scope.problem))
        return FWI_FAIL(error, FW_ERROR_FORMAT, "%s: is truncated, damaged or of another kind: %s",
                        import->path, scope.problem);
    return result;
}
