/* Small arithmetic, from exactly rounded operations only. */
#ifndef FWI_MATHS_H
#define FWI_MATHS_H

#include <farwood/base.h>

#include <math.h>

/* Unlike fmin and fmax, these compile to one instruction. */
static inline double fwi_min(double a, double b)
{
    return a < b ? a : b;
}

static inline double fwi_max(double a, double b)
{
    return a > b ? a : b;
}

static inline float fwi_minf(float a, float b)
{
    return a < b ? a : b;
}

static inline float fwi_maxf(float a, float b)
{
    return a > b ? a : b;
}

static inline uint32_t fwi_minu(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static inline uint32_t fwi_maxu(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

/* NaN becomes `low`. */
static inline double fwi_clamp(double a, double low, double high)
{
    return fwi_min(fwi_max(a, low), high);
}

/* Smoothstep: 0 for t <= 0, 1 for t >= 1, and smooth between. */
static inline double fwi_ease(double t)
{
    t = fwi_clamp(t, 0, 1);
    return t * t * (3 - 2 * t);
}

/* The result must fit in 64 bits. */
static inline int64_t fwi_floor(double a)
{
    const int64_t whole = (int64_t)a;
    return whole - (a < (double)whole);
}

/* How far `a` lies outside low..high. */
static inline double fwi_outside(double a, double low, double high)
{
    return fwi_max(fwi_max(low - a, a - high), 0);
}

/* Narrows t0..t1 to where `start + rate * t` is within low..high. */
static inline void fwi_clip(double start, double rate, double low, double high, double *t0,
                            double *t1)
{
    if (rate != 0) {
        *t0 = fwi_max(*t0, ((rate > 0 ? low : high) - start) / rate);
        *t1 = fwi_min(*t1, ((rate > 0 ? high : low) - start) / rate);
    } else if (start < low || start > high) {
        *t1 = -INFINITY;
    }
}

static inline double fwi_axis_at(const fw_axis *axis, uint32_t i)
{
    return axis->origin + (double)(axis->first + i) * axis->step;
}

static inline fw_vec3 fwi_along(fw_vec3 a, fw_vec3 direction, double distance)
{
    return (fw_vec3){a.x + direction.x * distance, a.y + direction.y * distance,
                     a.z + direction.z * distance};
}

static inline double fwi_dot(fw_vec3 a, fw_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline double fwi_distance(fw_vec3 a, fw_vec3 b)
{
    const fw_vec3 between = fwi_along(a, b, -1);
    return sqrt(fwi_dot(between, between));
}

static inline fw_vec3 fwi_cross(fw_vec3 a, fw_vec3 b)
{
    return (fw_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline bool fwi_is_finite(fw_vec3 a)
{
    return isfinite(a.x) && isfinite(a.y) && isfinite(a.z);
}

static inline bool fwi_is_zero(fw_vec3 a)
{
    return a.x == 0 && a.y == 0 && a.z == 0;
}

/* Normalises any finite vector but zero. Scaling first keeps the squares from overflowing. */
static inline fw_vec3 fwi_unit(fw_vec3 a)
{
    const double scale = fwi_max(fwi_max(fabs(a.x), fabs(a.y)), fabs(a.z));
    a = (fw_vec3){a.x / scale, a.y / scale, a.z / scale};
    const double length = sqrt(fwi_dot(a, a));
    return (fw_vec3){a.x / length, a.y / length, a.z / length};
}

/* Whether each coordinate is within FW_MAX_COORDINATE. False for NaN. */
static inline bool fwi_in_range(fw_vec3 a)
{
    return fabs(a.x) <= FW_MAX_COORDINATE && fabs(a.y) <= FW_MAX_COORDINATE &&
           fabs(a.z) <= FW_MAX_COORDINATE;
}

/*
 * The sine of an angle in degrees, by a Taylor series that is good to 1e-15. libm's sine would
 * differ between machines.
 */
static inline double fwi_sin(double degrees)
{
    double turns = degrees / 360;
    turns -= floor(turns + 0.5);
    if (fabs(turns) > 0.25)
        turns = copysign(0.5, turns) - turns;
    const double x = turns * 6.283185307179586;
    double sum = 1;
    for (int n = 20; n > 0; n -= 2)
        sum = 1 - sum * x * x * (1.0 / (n * (n + 1)));
    return x * sum;
}

static inline double fwi_cos(double degrees)
{
    return fwi_sin(degrees + 90);
}

#endif
