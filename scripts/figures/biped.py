"""The skeleton and the animations of a figure that is 1.8 m tall and walks on two legs.

A positive turn about X bends the trunk forward, and swings a limb that hangs backward.
"""
import math

from figures.gltf import Animation, Figure, Pose

SIDES = (("left", 1), ("right", -1))
HIP, KNEE, ANKLE = 0.9, 0.5, 0.1
SHOULDER, ELBOW, WRIST = 1.42, 1.15, 0.9
HIP_SPREAD, SHOULDER_SPREAD = 0.1, 0.245


def skeleton() -> Figure:
    figure = Figure()
    figure.joints = {
        "hips": ("", (0, HIP, 0)),
        "spine": ("hips", (0, 1.05, 0)),
        "chest": ("spine", (0, 1.25, 0)),
        "head": ("chest", (0, 1.52, 0)),
    }
    for side, sign in SIDES:
        leg, arm = sign * HIP_SPREAD, sign * SHOULDER_SPREAD
        figure.joints |= {
            f"{side}_thigh": ("hips", (leg, HIP, 0)),
            f"{side}_shin": (f"{side}_thigh", (leg, KNEE, 0)),
            f"{side}_foot": (f"{side}_shin", (leg, ANKLE, 0)),
            f"{side}_arm": ("chest", (arm, SHOULDER, 0)),
            f"{side}_forearm": (f"{side}_arm", (arm, ELBOW, 0)),
            f"{side}_hand": (f"{side}_forearm", (arm, WRIST, 0)),
        }
    return figure


def wave(turns: float) -> float:
    return math.sin(2 * math.pi * turns)


def leg(side: str, lift: float, bend: float, point: float = 0) -> Pose:
    """The thigh swings forward by `lift`. With no `point` the sole stays level."""
    return {
        f"{side}_thigh": (-lift, 0, 0),
        f"{side}_shin": (bend, 0, 0),
        f"{side}_foot": (lift - bend + point, 0, 0),
    }


def arm(side: str, lift: float, bend: float, spread: float = 6) -> Pose:
    sign = dict(SIDES)[side]
    return {f"{side}_arm": (-lift, 0, sign * spread), f"{side}_forearm": (-bend, 0, 0)}


def trunk(lean: float, twist: float = 0) -> Pose:
    """The head turns back, so that it still looks ahead."""
    part = (lean / 2, twist / 2, 0)
    return {"spine": part, "chest": part, "head": (-0.8 * lean, -twist, 0)}


def grounded(pose: Pose, hop: float = 0, back: float = 0) -> Pose:
    """Lowers the hips until the lower foot is `hop` above the ground."""

    def reach(side: str) -> float:
        thigh, shin = (math.radians(pose[f"{side}_{part}"][0]) for part in ("thigh", "shin"))
        return (HIP - KNEE) * math.cos(thigh) + (KNEE - ANKLE) * math.cos(thigh + shin)

    return pose | {"shift": (0, max(reach(side) for side, _ in SIDES) + ANKLE - HIP + hop, -back)}


def stand(t: float, lean: float = 0, squat: float = 0, reach: float = 0) -> Pose:
    breath = wave(t)
    pose = trunk(lean + 1.5 * breath) | {"head": (-0.8 * lean, 7 * wave(t + 0.2), 0)}
    for side, sign in SIDES:
        pose |= leg(side, squat + 3 + 3 * sign, 1.8 * squat + 6)
        pose |= arm(side, reach + 2 * breath, 12 + reach / 2, 6 + breath)
    return grounded(pose, back=squat / 600)


def stride(t: float, swing: float, lean: float, squat: float = 0, reach: float = 0) -> Pose:
    """One step with each leg. A wide swing is a run, in which both feet leave the ground."""
    running = max(swing - 30, 0) / 15
    pose = trunk(lean, 0.25 * swing * wave(t))
    for side, sign in SIDES:
        forward, passing = sign * wave(t), max(sign * wave(t + 0.33), 0)
        bend = 1.7 * squat + 8 + 14 * running + 1.8 * swing * passing
        lift = squat + 6 + 8 * running + swing * forward
        pose |= leg(side, lift, bend, 0.9 * swing * max(-sign * wave(t - 0.12), 0))
        pose |= arm(side, reach - 0.9 * swing * forward, 20 + 55 * running - 12 * forward)
    return grounded(pose, 0.09 * running * wave(t) ** 2, squat / 600)


def fall(t: float) -> Pose:
    pose = trunk(6)
    for side, sign in SIDES:
        pose |= leg(side, 20 + 18 * sign + 4 * wave(t), 45 + 10 * sign, 30)
        pose |= arm(side, 10 - 15 * sign, 35, 38 + 6 * wave(t))
    return pose


def swim(t: float) -> Pose:
    """A breaststroke, steep enough to keep the head above the water."""
    pose: Pose = {"hips": (42, 0, 0), "head": (-38, 0, 0), "shift": (0, 0.12, -0.1)}
    for side, sign in SIDES:
        pose |= leg(side, 12 + 20 * sign * wave(2 * t), 28 + 20 * sign * wave(2 * t + 0.25), 55)
        pose |= arm(side, 90 + 35 * wave(t), 35 - 30 * wave(t), 28 - 24 * wave(t + 0.25))
    return pose


def climb(t: float) -> Pose:
    pose = trunk(4) | {"head": (-18, 0, 0)}
    for side, sign in SIDES:
        raised = sign * wave(t)
        pose |= leg(side, 45 + 30 * raised, 62 + 38 * raised)
        pose |= arm(side, 105 - 35 * raised, 50 + 32 * raised)
    return pose


def strike(t: float, lean: float = 0, squat: float = 0) -> Pose:
    """The right arm goes up and comes down, as to throw or to hit."""
    raised = math.sin(math.pi * min(t / 0.6, 1))
    thrust = math.sin(math.pi * max(t - 0.25, 0) / 0.75)
    pose = trunk(lean + 16 * thrust - 6 * raised, 25 * thrust - 25 * raised)
    pose |= leg("left", squat + 16, 1.8 * squat + 12) | leg("right", squat - 8, 1.8 * squat + 10)
    pose |= arm("left", 30 * raised - 15 * thrust, 35)
    return grounded(pose | arm("right", 135 * raised + 60 * thrust, 15 + 55 * raised))


def collapse(t: float) -> Pose:
    down = min(1.25 * t, 1) ** 2
    buckle = math.sin(math.pi * min(1.25 * t, 1))
    pose: Pose = {"hips": (-90 * down, 0, 0), "shift": (0, (0.15 - HIP) * down, -0.4 * down)}
    for side, sign in SIDES:
        pose |= leg(side, 30 * buckle + 5, 60 * buckle + 10 + 8 * sign, 20 * down)
        pose |= arm(side, 60 * buckle, 15, 10 + 55 * down)
    return pose


def person_animations() -> dict[str, Animation]:
    """At a rate of 1, "walk" covers 1.6 m a second, "run" 4.5 and "sneak" 1.2."""
    return {
        "idle": Animation(3.2, stand),
        "walk": Animation(1, lambda t: stride(t, 27, 3)),
        "run": Animation(0.66, lambda t: stride(t, 45, 14)),
        "crouch": Animation(3.2, lambda t: stand(t, 42, 52, 35)),
        "sneak": Animation(1, lambda t: stride(t, 20, 45, 46, 35)),
        "fall": Animation(0.8, fall),
        "swim": Animation(1.4, swim),
        "climb": Animation(0.9, climb),
        "strike": Animation(0.45, strike),
    }


def ghoul_animations() -> dict[str, Animation]:
    return {
        "idle": Animation(2.4, lambda t: stand(t, 34, 14, 38)),
        "run": Animation(0.9, lambda t: stride(t, 32, 38, 10, 85)),
        "fall": Animation(0.8, fall),
        "swim": Animation(1.4, swim),
        "strike": Animation(0.6, lambda t: strike(t, 28, 10)),
        "collapse": Animation(0.9, collapse),
    }
