"""The shapes and colors of the figures."""
from figures import biped
from figures.biped import (
    ANKLE,
    ELBOW,
    HIP,
    HIP_SPREAD,
    KNEE,
    SHOULDER,
    SHOULDER_SPREAD,
    SIDES,
    WRIST,
)
from figures.gltf import Figure, Ring

# An instance's dye colours what is pure grey: a person's tunic, and a ghoul's hide.
TUNIC, HEM = 0xF0F0F0, 0xB4B4B4
SKIN, HAIR, EYE, WHITE = 0xDDA882, 0x54361E, 0x20242C, 0xF6F2EA
TROUSERS, LEATHER, BRASS, CANVAS = 0x4E5668, 0x63432A, 0xD8B048, 0xA8905E


def add_limbs(figure: Figure, girth: float, colors: tuple[int, int, int, int]) -> None:
    thigh, boot, sleeve, skin = colors
    for side, sign in SIDES:
        leg = [
            (ANKLE - 0.03, 0.105, "foot", boot),
            (0.33, 0.135, "shin", thigh),
            (0.335, 0.115, "shin", thigh),
            (KNEE, 0.13, "shin thigh", thigh),
            (0.76, 0.16, "thigh", thigh),
            (HIP, 0.1, "thigh", thigh),
        ]
        arm = [
            (WRIST - 0.11, 0.06, "hand", skin),
            (WRIST - 0.05, 0.09, "hand", skin),
            (WRIST, 0.062, "hand forearm", skin),
            (ELBOW - 0.06, 0.088, "forearm", sleeve),
            (ELBOW, 0.11, "forearm arm", sleeve),
            (SHOULDER, 0.125, "arm", sleeve),
            (SHOULDER + 0.05, 0.07, "arm", sleeve),
        ]
        for spread, limb in ((HIP_SPREAD, leg), (SHOULDER_SPREAD, arm)):
            rings = []
            for y, size, parts, color in limb:
                joints = " ".join(f"{side}_{part}" for part in parts.split())
                rings.append(Ring((sign * spread, y, 0), size * girth, size * girth, joints, color))
            figure.add_solid(rings)
        x, foot = sign * HIP_SPREAD, f"{side}_foot"
        heel, toe = Ring((x, 0.06, -0.07), 0.11, 0.12, foot, boot), (x, 0.03, 0.19)
        figure.add_solid([heel, Ring(toe, 0.1, 0.06, foot, boot)], 4, along_z=True)


def person() -> Figure:
    figure = biped.skeleton()
    add_limbs(figure, 1, (TROUSERS, LEATHER, TUNIC, SKIN))
    trunk = [
        Ring((0, 0.8, 0), 0.4, 0.26, "hips", HEM),
        Ring((0, 0.85, 0), 0.39, 0.25, "hips", TUNIC),
        Ring((0, 1.0, 0), 0.33, 0.22, "hips", LEATHER),
        Ring((0, 1.06, 0), 0.33, 0.22, "hips spine", TUNIC),
        Ring((0, 1.27, 0), 0.38, 0.25, "spine chest", TUNIC),
        Ring((0, 1.44, 0), 0.42, 0.22, "chest", TUNIC),
        Ring((0, 1.5, 0), 0.16, 0.14, "chest", SKIN),
        Ring((0, 1.55, 0), 0.1, 0.1, "head", SKIN),
    ]
    head = [
        Ring((0, 1.53, 0.025), 0.13, 0.15, "head", SKIN),
        Ring((0, 1.6, 0.01), 0.21, 0.22, "head", SKIN),
        Ring((0, 1.72, 0.01), 0.22, 0.22, "head", HAIR),
        Ring((0, 1.725, 0.005), 0.245, 0.255, "head", HAIR),
        Ring((0, 1.78, 0), 0.22, 0.23, "head", HAIR),
        Ring((0, 1.81, 0), 0.12, 0.13, "head", HAIR),
    ]
    figure.add_solid(trunk, 8)
    figure.add_solid(head, 8)
    figure.add_box((0, 1.66, -0.07), (0.215, 0.15, 0.11), "head", HAIR)
    figure.add_box((0, 1.635, 0.125), (0.028, 0.04, 0.03), "head", SKIN)
    for _, sign in SIDES:
        figure.add_box((sign * 0.046, 1.675, 0.11), (0.042, 0.03, 0.024), "head", WHITE)
        figure.add_box((sign * 0.04, 1.675, 0.114), (0.02, 0.03, 0.024), "head", EYE)
    figure.add_box((0, 1.03, 0.11), (0.06, 0.05, 0.02), "hips", BRASS)
    figure.add_box((0, 1.27, -0.18), (0.26, 0.28, 0.13), "chest", CANVAS)
    figure.add_box((0, 1.39, -0.185), (0.275, 0.08, 0.15), "chest", LEATHER)
    figure.animations = biped.person_animations()
    return figure


def ghoul() -> Figure:
    hide, dark, rags, bone, ember = 0xF0F0F0, 0xA0A0A0, 0x4A3C44, 0xE4DCC0, 0xFF4A18
    figure = biped.skeleton()
    add_limbs(figure, 0.8, (hide, dark, hide, dark))
    trunk = [
        Ring((0, 0.72, 0), 0.42, 0.28, "hips", rags),
        Ring((0, 0.98, 0), 0.3, 0.2, "hips", dark),
        Ring((0, 1.1, 0), 0.2, 0.15, "hips spine", hide),
        Ring((0, 1.27, 0), 0.36, 0.27, "spine chest", hide),
        Ring((0, 1.45, -0.03), 0.47, 0.3, "chest", dark),
        Ring((0, 1.56, -0.04), 0.2, 0.16, "chest", dark),
    ]
    head = [
        Ring((0, 1.48, 0.14), 0.1, 0.1, "head", dark),
        Ring((0, 1.58, 0.1), 0.18, 0.22, "head", hide),
        Ring((0, 1.7, 0.07), 0.24, 0.27, "head", hide),
        Ring((0, 1.78, 0.04), 0.13, 0.17, "head", hide),
    ]
    figure.add_solid(trunk)
    figure.add_solid(head)
    for side, sign in SIDES:
        figure.add_box((sign * 0.052, 1.655, 0.2), (0.055, 0.03, 0.03), "head", ember)
        figure.add_box((sign * 0.03, 1.56, 0.21), (0.016, 0.06, 0.016), "head", bone)
        root, tip = (sign * 0.09, 1.71, 0.05), (sign * 0.2, 1.93, -0.03)
        figure.add_solid(
            [Ring(root, 0.07, 0.07, "head", bone), Ring(tip, 0.01, 0.01, "head", bone)], 4
        )
        for z in (-0.035, 0, 0.035):
            x, hand = sign * SHOULDER_SPREAD, f"{side}_hand"
            claw = Ring((x - sign * 0.03, WRIST - 0.27, 2 * z), 0.005, 0.005, hand, bone)
            figure.add_solid([claw, Ring((x, WRIST - 0.07, z), 0.03, 0.03, hand, bone)], 3)
    for y in (1.2, 1.32, 1.44):
        spike = Ring((0, y + 0.07, -0.3), 0.005, 0.005, "chest", bone)
        figure.add_solid([spike, Ring((0, y, -0.09), 0.06, 0.08, "chest", bone)], 3, along_z=True)
    figure.animations = biped.ghoul_animations()
    return figure


def bolt() -> Figure:
    """A white crystal of radius 1 around the origin, to be dyed and scaled."""
    figure = Figure()
    sections = ((-3, 0.05), (-0.2, 1.7), (0.5, 1.7), (1.2, 0.05))
    figure.add_solid([Ring((0, 0, z), size, size, "", 0xFFFFFF) for z, size in sections], 6, True)
    return figure
