// For every vertex shader.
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
