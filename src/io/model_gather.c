/* Walks assimp's scene, and puts the triangles of each instance where they belong. */
#include "base/error.h"
#include "io/model_materials.h"

#include <assimp/cimport.h>
#include <assimp/scene.h>

enum { DEEPEST = 1024 };

/* Differences of positions, and products of two, must fit a float. */
#define LARGEST_NUMBER 1e15f

typedef struct gatherer gatherer;
struct gatherer {
    fwi_soup *soup;
    const struct aiScene *scene;
    fwi_material *materials;
    uint64_t triangles;
    fw_result (*visit)(gatherer *g, const struct aiMesh *mesh, const struct aiMatrix4x4 *matrix);
    fw_error *error;
};

typedef struct instance {
    const struct aiMesh *mesh;
    const fwi_material *material;
    const struct aiVector3D *uvs; /* NULL without a skin */
    double rows[3][4], normal_rows[3][3];
    bool mirrored, is_obj;
} instance;

static fw_result walk(gatherer *g, const struct aiNode *node, struct aiMatrix4x4 matrix, int depth)
{
    if (depth == DEEPEST)
        return FWI_FAIL(g->error, FW_ERROR_LIMIT, "%s: its nodes are over the limit of %d levels",
                        g->soup->path, DEEPEST);
    aiMultiplyMatrix4(&matrix, &node->mTransformation);
    fw_result result = FW_OK;
    for (unsigned i = 0; i < node->mNumMeshes && result == FW_OK; i++)
        if (node->mMeshes[i] < g->scene->mNumMeshes)
            result = g->visit(g, g->scene->mMeshes[node->mMeshes[i]], &matrix);
    for (unsigned i = 0; i < node->mNumChildren && result == FW_OK; i++)
        result = walk(g, node->mChildren[i], matrix, depth + 1);
    return result;
}

static fw_result count(gatherer *g, const struct aiMesh *mesh, const struct aiMatrix4x4 *matrix)
{
    (void)matrix;
    for (unsigned i = 0; i < mesh->mNumFaces; i++)
        g->triangles += mesh->mFaces[i].mNumIndices == 3;
    if (g->triangles <= FW_MAX_MODEL_TRIANGLES)
        return FW_OK;
    return FWI_FAIL(g->error, FW_ERROR_LIMIT, "%s: is over the model limit of %d triangles",
                    g->soup->path, FW_MAX_MODEL_TRIANGLES);
}

/* Normals go by the cofactors, which unlike an inverse exist even for a flattened node. */
static void set_matrix(instance *in, const struct aiMatrix4x4 *m)
{
    const double r[3][4] = {
        {m->a1, m->a2, m->a3, m->a4}, {m->b1, m->b2, m->b3, m->b4}, {m->c1, m->c2, m->c3, m->c4}};
    memcpy(in->rows, r, sizeof r);
    double determinant = 0;
    for (int i = 0; i < 3; i++) {
        const double *a = r[(i + 1) % 3], *b = r[(i + 2) % 3];
        for (int j = 0; j < 3; j++)
            in->normal_rows[i][j] =
                a[(j + 1) % 3] * b[(j + 2) % 3] - a[(j + 2) % 3] * b[(j + 1) % 3];
        determinant += r[i][0] * in->normal_rows[i][0];
    }
    in->mirrored = determinant < 0;
}

static uint8_t to_byte(double value)
{
    return (uint8_t)lround(255 * fmin(fmax(value, 0), 1));
}

static double to_srgb(double linear)
{
    return linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}

/* In an OBJ, vertex colours are sRGB, and they or an image replace Kd: exporters leave it grey. */
static void set_colour(const instance *in, unsigned index, uint8_t out[4])
{
    const struct aiColor4D *painted = in->mesh->mColors[0];
    const struct aiColor4D tint = painted ? painted[index] : (struct aiColor4D){1, 1, 1, 1};
    const double own[3] = {tint.r, tint.g, tint.b};
    const bool replaced = in->is_obj && (painted || in->uvs);
    for (int c = 0; c < 3; c++)
        out[c] = to_byte(replaced ? own[c] : to_srgb(own[c] * in->material->colour[c]));
    out[3] = 255;
}

static void set_normal(const instance *in, struct aiVector3D from, float out[3])
{
    double n[3];
    for (int i = 0; i < 3; i++) {
        const double *row = in->normal_rows[i];
        n[i] = row[0] * from.x + row[1] * from.y + row[2] * from.z;
    }
    const double length = sqrt(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]);
    for (int i = 0; i < 3 && isnormal(length); i++)
        out[i] = (float)(n[i] / (in->mirrored ? -length : length)) + 0.0f;
}

/* Adding zero turns -0 into 0, since corners are later welded by their bytes. */
static bool make_corner(const instance *in, unsigned index, fw_model_vertex *out)
{
    if (index >= in->mesh->mNumVertices || !in->mesh->mVertices)
        return false;
    *out = (fw_model_vertex){0};
    const struct aiVector3D p = in->mesh->mVertices[index];
    for (int i = 0; i < 3; i++) {
        const double *row = in->rows[i];
        const double value = row[0] * p.x + row[1] * p.y + row[2] * p.z + row[3];
        if (!(fabs(value) < LARGEST_NUMBER))
            return false;
        out->position[i] = (float)value + 0.0f;
    }
    if (in->mesh->mNormals)
        set_normal(in, in->mesh->mNormals[index], out->normal);
    for (int i = 0; i < 2 && in->uvs; i++) {
        const float *row = in->material->uv_matrix[i];
        const float value = row[0] * in->uvs[index].x + row[1] * in->uvs[index].y + row[2];
        out->uv[i] = fabsf(value) < LARGEST_NUMBER ? value + 0.0f : 0;
    }
    set_colour(in, index, out->color);
    return true;
}

static bool add_face(fwi_soup *soup, const instance *in, const unsigned *indices)
{
    fw_model_vertex *corners = fwi_face_corners(soup, soup->count);
    for (int k = 0; k < 3; k++) {
        if (!make_corner(in, indices[in->mirrored ? 2 - k : k], &corners[k]))
            return false;
        for (int i = 0; i < 3; i++) {
            soup->low[i] = fminf(soup->low[i], corners[k].position[i]);
            soup->high[i] = fmaxf(soup->high[i], corners[k].position[i]);
        }
    }
    soup->faces[soup->count++] = (fwi_face){.skin = in->uvs ? in->material->skin : FWI_NO_SKIN,
                                            .two_sided = in->material->two_sided};
    return true;
}

static fw_result add(gatherer *g, const struct aiMesh *mesh, const struct aiMatrix4x4 *matrix)
{
    fwi_soup *soup = g->soup;
    if (mesh->mMaterialIndex >= g->scene->mNumMaterials)
        return FWI_FAIL(g->error, FW_ERROR_FORMAT, "%s: material %u is missing", soup->path,
                        mesh->mMaterialIndex);
    fwi_material *material = &g->materials[mesh->mMaterialIndex];
    if (!material->known) {
        const fw_result result =
            fwi_material_read(soup, g->scene, mesh->mMaterialIndex, material, g->error);
        if (result != FW_OK)
            return result;
    }
    instance in = {.mesh = mesh, .material = material, .is_obj = fwi_model_is_obj(soup)};
    if (material->skin != FWI_NO_SKIN && material->uv_set < AI_MAX_NUMBER_OF_TEXTURECOORDS)
        in.uvs = mesh->mTextureCoords[material->uv_set];
    set_matrix(&in, matrix);
    for (unsigned i = 0; i < mesh->mNumFaces; i++)
        if (mesh->mFaces[i].mNumIndices == 3 && !add_face(soup, &in, mesh->mFaces[i].mIndices))
            return FWI_FAIL(
                g->error, FW_ERROR_FORMAT,
                "%s: face %u of mesh \"%.60s\" has a corner that is missing or not finite",
                soup->path, i, mesh->mName.data);
    return FW_OK;
}

fw_result fwi_soup_gather(fwi_soup *soup, const struct aiScene *scene, fw_error *error)
{
    struct aiMatrix4x4 identity;
    aiIdentityMatrix4(&identity);
    gatherer g = {.soup = soup, .scene = scene, .visit = count, .error = error};
    fw_result result = scene->mRootNode ? walk(&g, scene->mRootNode, identity, 0) : FW_OK;
    if (result != FW_OK)
        return result;
    if (g.triangles == 0)
        return FWI_FAIL(error, FW_ERROR_FORMAT, "%s: has no triangles", soup->path);

    const fw_allocator *allocator = &soup->load->allocator;
    soup->corners = fwi_alloc(allocator, 3 * (size_t)g.triangles * sizeof *soup->corners);
    soup->faces = fwi_alloc(allocator, (size_t)g.triangles * sizeof *soup->faces);
    soup->skins = fwi_alloc(allocator, scene->mNumMaterials * sizeof *soup->skins);
    g.materials = fwi_alloc_zeroed(allocator, scene->mNumMaterials * sizeof *g.materials);
    for (int i = 0; i < 3; i++) {
        soup->low[i] = INFINITY;
        soup->high[i] = -INFINITY;
    }
    g.visit = add;
    if (soup->corners && soup->faces && soup->skins && g.materials)
        result = walk(&g, scene->mRootNode, identity, 0);
    else
        result = FWI_NO_MEMORY(error, soup->path);
    fwi_free(*allocator, g.materials);
    return result;
}
