/* The shapes of trees and props: triangles for smooth ground, and voxels for blocks. */
#ifndef FARWOOD_MODEL_H
#define FARWOOD_MODEL_H

#include <farwood/atlas.h>

#define FW_MAX_MODEL_TRIANGLES 5000000
/** A model has a full mesh and two simpler ones, which are its tiers. */
#define FW_MODEL_TIERS 3
#define FW_MAX_IMPOSTOR_LEVELS 10

typedef struct fw_model_vertex {
    float position[3];
    float normal[3]; /**< If zero, each triangle uses its own flat normal. */
    float uv[2];     /**< Into the texture, which repeats; v is 0 at its first row. */
    uint8_t color[4];
} fw_model_vertex;

/** Triangles, anticlockwise from outside, with +Y up and in any unit. Colours are sRGB. */
typedef struct fw_model {
    const fw_model_vertex *vertices;
    uint32_t vertex_count;
    const uint32_t *indices[FW_MODEL_TIERS];
    uint32_t index_counts[FW_MODEL_TIERS]; /**< After the first, 0 repeats the tier before. */
    fw_image texture; /**< Its pixels, if any, tint the colours. Alpha below 128 is a hole. */
} fw_model;

typedef struct fw_voxel {
    int16_t x, y, z; /**< From 0 up to the size, with +Y up. */
    uint8_t color;   /**< An index into the palette. */
} fw_voxel;

/** A model of blocks. No two voxels may be in the same place. */
typedef struct fw_voxels {
    const fw_voxel *voxels;
    uint32_t count;
    uint32_t size[3];
    uint8_t palette[256][4];
} fw_voxels;

/**
 * Pictures of a model that is 1 tall, to stand in for it from afar.
 *
 * Column c sees it from the direction (sin a, ., cos a), with a = 360 c / columns degrees, and row
 * r from e = 90 r / (rows - 1) degrees above the horizon. Each picture is centred on (0, 0.5, 0),
 * and stretched over `radius` to each side and `0.5 cos e + radius sin e` up and down.
 */
typedef struct fw_impostor {
    uint32_t cell_size; /**< In pixels; 1 in the last level. */
    uint32_t columns, rows;
    float radius;
    uint32_t level_count; /**< Each mip level is one image that holds all the pictures. */
    const uint8_t *colors[FW_MAX_IMPOSTOR_LEVELS]; /**< RGBA, unlit. Alpha below 128 is a hole. */
    /** 4 bytes: the model's x, y and z from 0 to 255, and one to ignore. */
    const uint8_t *normals[FW_MAX_IMPOSTOR_LEVELS];
} fw_impostor;

#endif
