"""Builds a skinned, flat-shaded figure from simple solids, and writes it as a .glb file.

A figure is in metres. It faces +Z, so its left is +X.
"""
import json
import math
import pathlib
import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

Vector = tuple[float, float, float]

# For each joint, degrees about X, Y and Z. The key "shift" moves the first joint, in metres.
Pose = dict[str, Vector]

ZERO: Vector = (0, 0, 0)
FRAME_RATE = 15


@dataclass(frozen=True)
class Ring:
    """A cross-section of a solid. Its color is that of the band up to the next ring."""

    center: Vector
    width: float
    depth: float
    joints: str  # one name, or two that share the ring equally
    color: int


@dataclass(frozen=True)
class Animation:
    seconds: float
    pose_at: Callable[[float], Pose]  # from 0 to 1


def subtract(a: Vector, b: Vector) -> Vector:
    return (a[0] - b[0], a[1] - b[1], a[2] - b[2])


def normal_of(corners: Sequence[Vector]) -> Vector:
    """Newell's method, which also suits a polygon that is not quite flat."""
    x, y, z = (
        sum((a[j] - b[j]) * (a[k] + b[k]) for a, b in zip(corners, [*corners[1:], corners[0]]))
        for j, k in ((1, 2), (2, 0), (0, 1))
    )
    length = math.hypot(x, y, z)
    return (x / length, y / length, z / length)


def quaternion(degrees: Vector) -> list[float]:
    """Turns about Z, then X, then Y."""
    sx, sy, sz = (math.sin(math.radians(angle) / 2) for angle in degrees)
    cx, cy, cz = (math.cos(math.radians(angle) / 2) for angle in degrees)
    return [
        cy * sx * cz + sy * cx * sz,
        sy * cx * cz - cy * sx * sz,
        cy * cx * sz - sy * sx * cz,
        cy * cx * cz + sy * sx * sz,
    ]


def linear_color(color: int) -> list[int]:
    shares = [(color >> shift & 255) / 255 for shift in (16, 8, 0)]
    linear = [s / 12.92 if s <= 0.04045 else ((s + 0.055) / 1.055) ** 2.4 for s in shares]
    return [round(share * 65535) for share in linear] + [65535]


class Buffer:
    """The binary chunk of a file, with an accessor for each array in it."""

    COMPONENTS = {"B": 5121, "H": 5123, "f": 5126}
    TYPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}

    def __init__(self) -> None:
        self.bytes = b""
        self.views: list[dict[str, int]] = []
        self.accessors: list[dict[str, Any]] = []

    def add(self, code: str, rows: Sequence[Sequence[float]], **more: Any) -> int:
        # Rounding hides the last bits, in which the sines of two machines may differ.
        values = [round(value, 5) + 0 for row in rows for value in row]
        packed = struct.pack(f"<{len(values)}{code}", *values)
        self.views.append({"buffer": 0, "byteOffset": len(self.bytes), "byteLength": len(packed)})
        self.bytes += packed + bytes(-len(packed) % 4)
        if more.pop("bounded", False):
            columns = list(zip(*struct.iter_unpack(f"<{len(rows[0])}{code}", packed)))
            more |= {"min": [min(c) for c in columns], "max": [max(c) for c in columns]}
        self.accessors.append(
            {
                "bufferView": len(self.views) - 1,
                "componentType": self.COMPONENTS[code],
                "count": len(rows),
                "type": self.TYPES[len(rows[0])],
                **more,
            }
        )
        return len(self.accessors) - 1


@dataclass
class Figure:
    # For each joint, its parent and its place in the figure. Parents come first.
    joints: dict[str, tuple[str, Vector]] = field(default_factory=dict)
    animations: dict[str, Animation] = field(default_factory=dict)
    vertices: list[tuple[Vector, Vector, str, int]] = field(default_factory=list)
    indices: list[int] = field(default_factory=list)

    def add_polygon(self, corners: Sequence[tuple[Vector, str]], color: int) -> None:
        normal, first = normal_of([place for place, _ in corners]), len(self.vertices)
        self.vertices += [(place, normal, joints, color) for place, joints in corners]
        for i in range(1, len(corners) - 1):
            self.indices += [first, first + i, first + i + 1]

    def add_solid(self, rings: Sequence[Ring], sides: int = 6, along_z: bool = False) -> None:
        """Joins rings that rise along Y or Z, and closes both ends. Four sides make a box."""

        def corner(ring: Ring, side: int) -> tuple[Vector, str]:
            angle, stretch = 2 * math.pi * (side + 0.5) / sides, 0.5 / math.cos(math.pi / sides)
            across = math.sin(angle) * ring.width * stretch
            deep = math.cos(angle) * ring.depth * stretch
            x, y, z = ring.center
            return (
                (x + across, y - deep, z) if along_z else (x + across, y, z + deep),
                ring.joints,
            )

        for low, high in zip(rings, rings[1:]):
            for i in range(sides):
                band = [corner(low, i), corner(low, i + 1), corner(high, i + 1), corner(high, i)]
                self.add_polygon(band, low.color)
        self.add_polygon([corner(rings[0], -i) for i in range(sides)], rings[0].color)
        self.add_polygon([corner(rings[-1], i) for i in range(sides)], rings[-1].color)

    def add_box(self, center: Vector, size: Vector, joint: str, color: int) -> None:
        x, y, z = center
        ends = [(x, y - size[1] / 2, z), (x, y + size[1] / 2, z)]
        self.add_solid([Ring(end, size[0], size[2], joint, color) for end in ends], 4)

    def offset(self, joint: str) -> Vector:
        parent, place = self.joints[joint]
        return subtract(place, self.joints[parent][1]) if parent else place

    def write_mesh(self, buffer: Buffer) -> dict[str, Any]:
        places, normals, joints, colors = zip(*self.vertices)
        attributes = {
            "POSITION": buffer.add("f", places, bounded=True),
            "NORMAL": buffer.add("f", normals),
            "COLOR_0": buffer.add("H", [linear_color(c) for c in colors], normalized=True),
        }
        if self.joints:
            used = [[list(self.joints).index(name) for name in names.split()] for names in joints]
            weights = [[255, 0, 0, 0] if len(row) == 1 else [128, 127, 0, 0] for row in used]
            attributes["JOINTS_0"] = buffer.add("B", [(row + [0] * 3)[:4] for row in used])
            attributes["WEIGHTS_0"] = buffer.add("B", weights, normalized=True)
        for accessor in attributes.values():
            buffer.views[accessor]["target"] = 34962
        indices = buffer.add("H", [[index] for index in self.indices])
        buffer.views[indices]["target"] = 34963
        return {"primitives": [{"attributes": attributes, "indices": indices, "material": 0}]}

    def write_animation(self, buffer: Buffer, name: str) -> dict[str, Any]:
        animation, names = self.animations[name], list(self.joints)
        spans = max(round(animation.seconds * FRAME_RATE), 12)
        poses = [animation.pose_at(i / spans) for i in range(spans + 1)]
        times = [[animation.seconds * i / spans] for i in range(spans + 1)]
        clock = buffer.add("f", times, bounded=True)
        root = self.offset(names[0])
        shifts = [[a + b for a, b in zip(root, pose.get("shift", ZERO))] for pose in poses]
        tracks = [(0, "translation", buffer.add("f", shifts))] + [
            (node, "rotation", buffer.add("f", [quaternion(pose[joint]) for pose in poses]))
            for node, joint in enumerate(names)
            if joint in poses[0]
        ]
        return {
            "name": name,
            "samplers": [{"input": clock, "output": output} for _, _, output in tracks],
            "channels": [
                {"sampler": i, "target": {"node": node, "path": path}}
                for i, (node, path, _) in enumerate(tracks)
            ],
        }

    def write_skeleton(self, buffer: Buffer, document: dict[str, Any]) -> None:
        names = list(self.joints)
        nodes: list[dict[str, Any]] = []
        for name in names:
            nodes.append({"name": name, "translation": [round(v, 5) for v in self.offset(name)]})
            children = [i for i, other in enumerate(names) if self.joints[other][0] == name]
            if children:
                nodes[-1]["children"] = children
        unbinds = [
            [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, *subtract(ZERO, place), 1]
            for _, place in self.joints.values()
        ]
        document["skins"] = [
            {"joints": list(range(len(names))), "inverseBindMatrices": buffer.add("f", unbinds)}
        ]
        document["nodes"] = nodes + [{"mesh": 0, "skin": 0}]
        document["scenes"] = [{"nodes": [0, len(names)]}]
        document["animations"] = [self.write_animation(buffer, name) for name in self.animations]

    def write(self, path: pathlib.Path) -> None:
        buffer = Buffer()
        document: dict[str, Any] = {
            "asset": {"version": "2.0", "generator": "Farwood's scripts/make-figures"},
            "scene": 0,
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [self.write_mesh(buffer)],
            "materials": [{"pbrMetallicRoughness": {"metallicFactor": 0}}],
        }
        if self.joints:
            self.write_skeleton(buffer, document)
        document["buffers"] = [{"byteLength": len(buffer.bytes)}]
        document |= {"bufferViews": buffer.views, "accessors": buffer.accessors}
        text = json.dumps(document, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(buffer.bytes), b"BIN") + buffer.bytes
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)
