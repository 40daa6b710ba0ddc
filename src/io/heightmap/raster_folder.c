/* A folder of tiles as one raster. A tile is open only while its rows are read. */
#include "io/heightmap/raster.h"

#include "base/maths.h"
#include "io/folder.h"
#include "io/load.h"

/*
 * Files round their cell sizes and corners. These tolerances keep the error to a small share of a
 * cell across the largest map.
 */
#define STEP_TOLERANCE 1e-6
#define PLACE_TOLERANCE 0.05

/* In cells. A tile this far off breaks the size limit anyway, and clamping keeps offsets exact. */
#define MAX_OFFSET 1e12

#define METRES_PER_DEGREE 1e5 /* roughly */

typedef struct tile {
    fwi_raster raster;
    int64_t left, top; /* in samples: from the finest tile at first, and then from the map's edge */
} tile;

typedef struct mosaic {
    fwi_listing listing;
    tile *tiles;
    float *row;
    bool all_srtm;
} mosaic;

static bool is_tile_name(const char *name)
{
    const char *format = fwi_raster_format(name);
    return format && (strcmp(format, "hgt") == 0 || strcmp(format, "geotiff") == 0);
}

/* Archives and the other kinds are often left beside the tiles that were made from them. */
static bool is_other_tile_name(const char *name)
{
    const char *format = fwi_raster_format(name);
    return format && strcmp(format, "gdal") == 0 && !fwi_span_is(fwi_path_extension(name), "vrt");
}

static fw_result check_place(const fwi_raster *r, fw_error *error)
{
    const fwi_placement *place = &r->place;
    const char *problem = NULL;
    if (place->coordinates == FWI_SRTM && isnan(place->first_x))
        problem = "the name gives no place; name it like N44W072.hgt, or move it";
    else if (place->coordinates == FWI_UNPLACED || !isfinite(place->first_x + place->first_y))
        problem = "does not give its place; move it";
    if (problem)
        return FWI_FAIL(error, FW_ERROR_FORMAT, "%s: %s out of the folder", r->source.path,
                        problem);
    return FW_OK;
}

static bool is_same_step(double a, double b)
{
    return fabs(a - b) <= STEP_TOLERANCE * fabs(a);
}

static fwi_coordinates kind_of(const fwi_placement *place)
{
    return place->coordinates == FWI_SRTM ? FWI_DEGREES : place->coordinates;
}

static bool has_same_cells(const fwi_placement *p, const fwi_placement *q)
{
    return kind_of(p) == kind_of(q) && p->system == q->system && is_same_step(p->unit, q->unit) &&
           is_same_step(p->x_per_column, q->x_per_column) &&
           is_same_step(fabs(p->y_per_row), fabs(q->y_per_row));
}

/* The least coordinate of any of a tile's samples. */
static double lowest(const fwi_placement *place, double first, double step, uint32_t count)
{
    return first + (place->points ? 0 : step / 2) + fwi_min(0, step * (count - 1));
}

static double west_of(const fwi_raster *r)
{
    return lowest(&r->place, r->place.first_x, r->place.x_per_column, r->width);
}

static double north_of(const fwi_raster *r)
{
    return -lowest(&r->place, -r->place.first_y, -r->place.y_per_row, r->height);
}

/* False unless the tile lies on the grid of `finest`. */
static bool locate(const fwi_raster *finest, tile *t)
{
    const fwi_placement *place = &finest->place;
    double east = west_of(&t->raster) - west_of(finest);
    if (kind_of(place) == FWI_DEGREES && place->unit == 1)
        east = remainder(east, 360); /* a map may cross the 180th meridian */
    const double x = east / fabs(place->x_per_column);
    const double z = (north_of(finest) - north_of(&t->raster)) / fabs(place->y_per_row);
    if (!has_same_cells(place, &t->raster.place) ||
        !(fabs(x - round(x)) <= PLACE_TOLERANCE && fabs(z - round(z)) <= PLACE_TOLERANCE))
        return false;
    t->left = (int64_t)round(fwi_clamp(x, -MAX_OFFSET, MAX_OFFSET));
    t->top = (int64_t)round(fwi_clamp(z, -MAX_OFFSET, MAX_OFFSET));
    return true;
}

/* Only the first tile gives warnings, since the others would repeat them. */
static fw_result inspect_tile(const fwi_raster *folder, size_t index, const char *grid_path,
                              fw_error *error)
{
    const mosaic *m = folder->reader;
    tile *t = &m->tiles[index];
    fwi_raster_source source = folder->source;
    source.path = fwi_listing_path(&m->listing, index);
    source.grid_path = grid_path;
    if (index > 0 || grid_path)
        source.desc.logger = (fw_logger){0};
    const fw_result result = fwi_raster_open(&source, &t->raster, error);
    fwi_raster_close(&t->raster);
    return result == FW_OK ? check_place(&t->raster, error) : result;
}

/* In square metres. Degrees are measured at one latitude, or tiles of one grid would differ. */
static double cell_area(const fwi_raster *r)
{
    const double unit = kind_of(&r->place) == FWI_DEGREES ? METRES_PER_DEGREE : r->place.unit;
    return fabs(r->place.x_per_column * r->place.y_per_row) * unit * unit;
}

/* Puts every tile on the grid of the finest. */
static fw_result align(const fwi_raster *folder, fw_error *error)
{
    const mosaic *m = folder->reader;
    const fwi_raster *finest = &m->tiles[0].raster;
    for (size_t i = 1; i < m->listing.count; i++)
        if (cell_area(&m->tiles[i].raster) < 0.999 * cell_area(finest))
            finest = &m->tiles[i].raster;
    size_t resampled = 0;
    for (size_t i = 0; i < m->listing.count; i++) {
        tile *t = &m->tiles[i];
        if (locate(finest, t))
            continue;
        const fw_result result = inspect_tile(folder, i, finest->source.path, error);
        if (result != FW_OK)
            return result;
        if (!locate(finest, t))
            return FWI_FAIL(error, FW_ERROR_FORMAT,
                            "%s and %s differ in format or resolution, so they cannot be joined",
                            finest->source.path, t->raster.source.path);
        resampled++;
    }
    if (resampled > 0)
        FWI_WARN(&folder->source.desc, "%s: resampled %zu tile%s to the grid of %s",
                 folder->source.path, resampled, resampled == 1 ? "" : "s",
                 fwi_path_name(finest->source.path));
    return FW_OK;
}

/*
 * The folder's placement was copied from one tile. It counts as SRTM only if every tile is SRTM,
 * and is then taken from a tile that was not resampled.
 */
static void choose_coordinates(fwi_raster *folder)
{
    const mosaic *m = folder->reader;
    if (folder->place.coordinates == FWI_SRTM)
        folder->system = (fwi_system_text){FWI_WGS84};
    folder->place.coordinates = kind_of(&folder->place);
    for (size_t i = 0; m->all_srtm && i < m->listing.count; i++) {
        const tile *t = &m->tiles[i];
        if (t->raster.place.coordinates != FWI_SRTM)
            continue;
        folder->place = t->raster.place;
        folder->place.first_x -= round((double)t->left * folder->place.x_per_column);
        folder->place.first_y -= round((double)t->top * folder->place.y_per_row);
        return;
    }
}

static fw_result join(fwi_raster *folder, fw_error *error)
{
    const mosaic *m = folder->reader;
    tile *const end = m->tiles + m->listing.count;
    const tile *west = m->tiles, *north = west, *south = west;
    int64_t right = 0;
    for (const tile *t = m->tiles; t < end; t++) {
        west = t->left < west->left ? t : west;
        north = t->top < north->top ? t : north;
        south = t->top + t->raster.height > south->top + south->raster.height ? t : south;
        right = t->left + t->raster.width > right ? t->left + t->raster.width : right;
    }
    const int64_t left = west->left, top = north->top, bottom = south->top + south->raster.height;
    for (tile *t = m->tiles; t < end; t++) {
        t->left -= left;
        t->top -= top;
    }

    /*
     * A single file of the whole map would start at this tile's first row. Measuring from that row
     * gives the folder the same cell size, to the bit.
     */
    const tile *first_tile = north->raster.place.y_per_row < 0 ? north : south;
    const fwi_raster *first = &first_tile->raster;
    const int64_t columns_before = first->place.x_per_column > 0
                                       ? first_tile->left
                                       : right - left - first_tile->left - first->width;
    folder->format = first->format;
    folder->place = first->place;
    folder->place.first_x -= (double)columns_before * first->place.x_per_column;
    folder->system = first->system;
    choose_coordinates(folder);
    folder->unit = first->unit;
    folder->offset = first->offset;
    return fwi_raster_set_size(folder, (uint64_t)(right - left), (uint64_t)(bottom - top), error);
}

/*
 * SRTM has no tiles for open sea, but a tile may also be missing by mistake, so the user is told.
 */
static void report_sea(const fwi_raster *folder)
{
    const mosaic *m = folder->reader;
    const fwi_raster *first = &m->tiles[0].raster;
    const uint32_t side = first->width - 1;
    uint32_t missing = 0;
    int west = 0, south = 0;
    for (int64_t top = 0; top + 1 < folder->height; top += side) {
        for (int64_t left = 0; left + 1 < folder->width; left += side) {
            size_t i = 0;
            while (i < m->listing.count && (m->tiles[i].left != left || m->tiles[i].top != top))
                i++;
            if (i < m->listing.count || missing++ > 0)
                continue;
            west = (int)round(west_of(first)) + (int)((left - m->tiles[0].left) / side);
            south = (int)folder->place.first_y - 1 - (int)(top / side);
        }
    }
    west = (west + 180 + 4 * 360) % 360 - 180;
    if (missing > 0)
        FWI_WARN(&folder->source.desc,
                 "%s: %u missing tile%s taken as sea, from %c%02d%c%03d.hgt on",
                 folder->source.path, missing, missing == 1 ? " is" : "s are",
                 south < 0 ? 'S' : 'N', abs(south), west < 0 ? 'W' : 'E', abs(west));
}

/* Where tiles overlap, the first that has a height gives it. */
static fw_result add_tile_row(const fwi_raster *folder, tile *t, uint32_t z, float *out,
                              fw_error *error)
{
    const mosaic *m = folder->reader;
    fwi_raster *r = &t->raster;
    fw_result result = z == 0 ? fwi_raster_reopen(r, error) : FW_OK;
    if (result == FW_OK)
        result = r->read_row(r, z, m->row, error);
    if (result != FW_OK)
        return result;
    if (r->unit != folder->unit || r->offset != folder->offset)
        for (uint32_t x = 0; x < r->width; x++)
            m->row[x] = (float)((m->row[x] * r->unit + r->offset - folder->offset) / folder->unit);
    for (uint32_t x = 0; x < r->width; x++)
        out[x] = isfinite(out[x]) ? out[x] : m->row[x];
    if (z + 1 == r->height)
        fwi_raster_close(r);
    return FW_OK;
}

static fw_result read_row(fwi_raster *folder, uint32_t z, float *out, fw_error *error)
{
    const mosaic *m = folder->reader;
    for (uint32_t x = 0; x < folder->width; x++)
        out[x] = INFINITY; /* no tile so far */
    fw_result result = FW_OK;
    for (int resampled = 0; resampled < 2; resampled++) /* measured samples come first */
        for (tile *t = m->tiles; t < m->tiles + m->listing.count && result == FW_OK; t++)
            if ((t->raster.source.grid_path != NULL) == resampled && z >= t->top &&
                z < t->top + t->raster.height)
                result = add_tile_row(folder, t, (uint32_t)(z - t->top), out + t->left, error);
    const float gap = folder->place.coordinates == FWI_SRTM ? 0 : NAN;
    for (uint32_t x = 0; x < folder->width; x++)
        out[x] = isinf(out[x]) ? gap : out[x];
    return result;
}

static void release(fwi_raster *folder)
{
    const mosaic *m = folder->reader;
    const fw_allocator *allocator = &folder->source.desc.allocator;
    for (size_t i = 0; m->tiles && i < m->listing.count; i++)
        fwi_raster_close(&m->tiles[i].raster);
    fwi_free(*allocator, m->tiles);
    fwi_free(*allocator, m->row);
    fwi_listing_free(&m->listing, allocator);
}

static fw_result list_tiles(const fwi_raster *folder, bool (*wanted)(const char *name),
                            fw_error *error)
{
    mosaic *m = folder->reader;
    const fw_allocator *allocator = &folder->source.desc.allocator;
    fwi_listing_free(&m->listing, allocator);
    return fwi_folder_list(folder->source.path, wanted, allocator, &m->listing, error);
}

/* Some formats are a folder, such as Arc/Info's binary grids and Zarr. */
static fw_result open_as_one(fwi_raster *folder, fw_error *error)
{
    fwi_raster_close(folder);
    return fwi_raster_open_gdal(folder, error);
}

fw_result fwi_raster_open_folder(fwi_raster *raster, fw_error *error)
{
    const char *path = raster->source.path;
    const fw_allocator *allocator = &raster->source.desc.allocator;
    mosaic *m = fwi_raster_add_reader(raster, sizeof *m);
    if (!m)
        return FWI_NO_MEMORY(error, path);
    raster->read_row = read_row;
    raster->release = release;
    fw_result result = list_tiles(raster, is_tile_name, error);
    if (result == FW_OK && m->listing.count == 0)
        result = list_tiles(raster, is_other_tile_name, error);
    if (result == FW_OK && m->listing.count == 0) {
        if (fwi_raster_is_recognised(path))
            return open_as_one(raster, error);
        result = list_tiles(raster, fwi_raster_may_be_named, error);
        fwi_listing_filter(&m->listing, fwi_raster_is_recognised, allocator);
    }
    if (result != FW_OK)
        return result;
    if (m->listing.count == 0)
        return FWI_FAIL(error, FW_ERROR_FILE,
                        "%s: is a directory with no .hgt, .tif or other tiles in it", path);
    m->tiles = fwi_alloc_zeroed(allocator, m->listing.count * sizeof *m->tiles);
    if (!m->tiles)
        return FWI_NO_MEMORY(error, path);

    m->all_srtm = true;
    for (size_t i = 0; i < m->listing.count && result == FW_OK; i++) {
        result = inspect_tile(raster, i, NULL, error);
        m->all_srtm &= m->tiles[i].raster.place.coordinates == FWI_SRTM;
    }
    if (result == FW_OK)
        result = align(raster, error);
    if (result == FW_OK)
        result = join(raster, error);
    if (result != FW_OK)
        return result;
    m->row = fwi_alloc(allocator, raster->width * sizeof *m->row);
    if (!m->row)
        return FWI_NO_MEMORY(error, path);
    if (raster->place.coordinates == FWI_SRTM)
        report_sea(raster);
    return FW_OK;
}
