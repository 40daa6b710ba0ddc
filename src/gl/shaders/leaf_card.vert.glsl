// Leaf cards, which face the eye. leaf_cards.c has the layout.
layout(location = 0) in vec4 a_position;
layout(location = 2) in vec4 a_normal;
layout(location = 3) in vec4 a_color;
layout(location = 4) in vec4 a_offset;
layout(location = 5) in vec4 a_transform; // cosine, sine, scale, brightness
layout(location = 6) in vec4 a_tree;      // sway, and which pixels show
layout(location = 7) in vec2 a_card;

out vec2 v_uv;
out vec3 v_position;
flat out vec4 v_color; // w is the card's size
flat out vec3 v_normal;
flat out vec2 v_shown;

void main()
{
    int code = int(a_card.y), number = code >> 3;
    bool needles = (code & 4) != 0;
    vec4 random = random4(uint(number) + 1u);
    vec3 local = rotate_y(a_position.xyz, a_transform.xy), normal = rotate_y(a_normal.xyz * 2.0 - 1.0, a_transform.xy);
    vec3 bough = vec3(normalize(local.xz + 1e-5), -0.75).xzy + (random.xyz - 0.5) * 0.7;
    local.xz += local.y * local.y * a_tree.xy;

    // A far tree has fewer and larger cards. The last few shrink, so that none pops in.
    float share = leaf_card_share(a_offset.xyz, a_transform.z);
    float size = a_card.x / 2048.0 * a_transform.z * (0.8 + 0.4 * random.w) / (0.55 + 0.45 * sqrt(share));
    size *= clamp((share - float(number) / LEAF_CARDS) * 14.0, 0.0, 1.0);
    vec3 centre = local * a_transform.z + a_offset.xyz + normal * (size * (needles ? 0.1 : random.z - 0.45));

#ifdef CASTER
    vec3 back = LIGHT;
#else
    vec3 back = -normalize(centre);
#endif
    vec3 along = needles ? bough : random.xyz - 0.5;
    along += vec3(0.6, 0.0, 0.8) * (length(a_tree.xy) * 9.0 * sin(SECONDS * 3.1416 + random.x * 40.0)) * length(along);
    along = normalize(along - back * dot(along, back) + 1e-5);
    vec2 corner = vec2(ivec2(code + 1, code) >> 1 & 1);
    v_position = centre + (along * (corner.x - 0.5) + cross(back, along) * (corner.y - 0.5)) * (2.0 * size);
    set_position(v_position);
    v_uv = vec2((corner.x + float(needles)) / 2.0, corner.y);
    v_color = vec4(a_color.rgb * a_transform.w * (0.94 + vec3(0.22, 0.16, 0.08) * random.y), size);
    v_normal = normal;
    v_shown = a_tree.zw;
}
