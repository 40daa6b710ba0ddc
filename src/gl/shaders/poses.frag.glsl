flat in vec4 v_row_0, v_row_1, v_row_2;
out uvec4 o_row;

void main()
{
    ivec2 corner = ivec2(gl_FragCoord.xy) & 1;
    o_row = floatBitsToUint(corner.y == 1 ? v_row_2 : corner.x == 1 ? v_row_1 : v_row_0);
}
