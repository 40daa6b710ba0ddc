// For every vertex shader.
void hand_air()
{
#ifdef HANDED_AIR
    for (int i = 0; i < 10; i++)
        v_air[i] = u_air[i];
#endif
}

void place(vec3 position)
{
    gl_Position = u_view_projection * vec4(position, 1.0);
#ifndef CASTER
    gl_ClipDistance[0] = DISTANCE - length(position); // or the view would end in the shapes of tiles
#endif
#ifdef RICH
    gl_ClipDistance[1] = position.y - FLOOR;
#endif
}

uniform float u_leafage; // from a plant's height over its distance to its share of sprays; 0 for none
const float SPRAYS = 1200.0;

// lists.c works it out alike.
float spray_share(vec3 foot, float height)
{
    return clamp(height / length(foot) * u_leafage - 0.1, 0.0, 1.0);
}

// For a tree's instance: `by` has the cosine and the sine.
vec3 turn(vec3 v, vec2 by)
{
    return vec3(v.x * by.x - v.z * by.y, v.y, v.x * by.y + v.z * by.x);
}

// Four numbers from 0 to 1.
vec4 dice(uint seed)
{
    seed = (seed ^ seed >> 16) * 2246822519u;
    seed = (seed ^ seed >> 13) * 3266489917u;
    seed ^= seed >> 16;
    return vec4(uvec4(seed, seed >> 8, seed >> 16, seed >> 24) & 255u) / 255.0;
}
