// The start of fw_gl_shading_source(). One source serves every quality, since uniforms turn effects off.
#define FRAGMENT
#define PIXEL_LIT
#ifdef GL_ES
#define ES
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp usampler2DArray;
precision highp sampler2DArrayShadow;
#endif
