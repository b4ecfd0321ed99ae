#!/usr/bin/env python3
"""Writes temple.gltf beside this file: a round temple in a clearing, at sunrise."""
import base64
import json
import math
import random
import struct
from pathlib import Path
from typing import Any, Sequence

Vector = Sequence[float]
Json = dict[str, Any]

gltf: Json = {"asset": {"version": "2.0", "copyright": "The glassbox authors, MIT licence"},
              "extensionsUsed": ["KHR_lights_punctual"], "scene": 0,
              "nodes": [], "meshes": [], "materials": [], "accessors": [], "bufferViews": []}
buffer = bytearray()
chance = random.Random(3)


def add(kind: str, entry: Json) -> int:
    gltf[kind].append(entry)
    return len(gltf[kind]) - 1


def accessor(data: bytes, entry: Json) -> int:
    view = add("bufferViews", {"buffer": 0, "byteOffset": len(buffer), "byteLength": len(data)})
    buffer.extend(data + bytes(-len(data) % 4))
    return add("accessors", {"bufferView": view, **entry})


def vectors(values: Sequence[Vector]) -> int:
    rows = [[round(x * 4096) / 4096 for x in value] for value in values]  # exact as floats, as min and max must be
    return accessor(b"".join(struct.pack("<3f", *row) for row in rows),
                    {"componentType": 5126, "count": len(rows), "type": "VEC3",
                     "min": [min(axis) for axis in zip(*rows)], "max": [max(axis) for axis in zip(*rows)]})


def material(name: str, color: Vector, roughness: float = 0.85, metallic: float = 0) -> int:
    return add("materials", {"name": name, "pbrMetallicRoughness": {
        "baseColorFactor": [*color, 1], "metallicFactor": metallic, "roughnessFactor": roughness}})


def lathe(outline: Sequence[Vector], sides: int, paint: int, smooth: bool = False) -> Json:
    """Spins (radius, height) points, listed from the bottom up, round the Y axis. Without normals it is faceted."""
    turns = [(math.sin(math.tau * i / sides), math.cos(math.tau * i / sides)) for i in range(sides)]
    attributes = {"POSITION": vectors([(r * x, y, r * z) for r, y in outline for x, z in turns])}
    if smooth:
        ends = zip([outline[0], *outline[:-1]], [*outline[1:], outline[-1]])
        slopes = [math.atan2(a[0] - b[0], b[1] - a[1]) for a, b in ends]
        attributes["NORMAL"] = vectors([(math.cos(s) * x, math.sin(s), math.cos(s) * z)
                                        for s in slopes for x, z in turns])
    indices = []
    for row in range(0, (len(outline) - 1) * sides, sides):
        for i in range(sides):
            left, right = row + i, row + (i + 1) % sides
            indices += [left, right, right + sides, left, right + sides, left + sides]
    return {"attributes": attributes, "material": paint,
            "indices": accessor(struct.pack(f"<{len(indices)}H", *indices),
                                {"componentType": 5123, "count": len(indices), "type": "SCALAR"})}


def mesh(name: str, *primitives: Json) -> int:
    return add("meshes", {"name": name, "primitives": primitives})


def turned(yaw: float, pitch: float = 0) -> list[float]:
    """The quaternion that tilts up by `pitch` degrees and then turns left by `yaw`."""
    a, b = math.radians(yaw) / 2, math.radians(pitch) / 2
    parts = [math.cos(a) * math.sin(b), math.sin(a) * math.cos(b), -math.sin(a) * math.sin(b),
             math.cos(a) * math.cos(b)]
    return [round(part, 6) for part in parts]


def place(shape: int, degrees: float, distance: float, height: float = 0, scale: Vector = (1, 1, 1)) -> None:
    at = [distance * math.sin(math.radians(degrees)), height, distance * math.cos(math.radians(degrees))]
    add("nodes", {"mesh": shape, "translation": [round(x, 2) for x in at], "rotation": turned(degrees),
                  "scale": [round(x, 2) for x in scale]})


def arc(radius: float, height: float, first: float, last: float, steps: int) -> list[Vector]:
    angles = [math.radians(first + (last - first) * i / steps) for i in range(steps + 1)]
    return [(radius * math.cos(angle), height + radius * math.sin(angle)) for angle in angles]


def build_temple() -> None:
    marble, gold = material("marble", (0.8, 0.74, 0.64), 0.55), material("gold", (1, 0.72, 0.26), 0.25, 1)
    copper = material("copper", (0.1, 0.36, 0.33), 0.4)
    steps = [(4.2 - 0.4 * (i // 2), 0.22 * ((i + 1) // 2)) for i in range(6)]
    beam = [(2.4, 4.5), (2.4, 3.9), (3.05, 3.9), (3.05, 4.3), (3.3, 4.4), (3.3, 4.55), (2.7, 4.65)]
    place(mesh("steps", lathe([*steps, (0, 0.66)], 40, marble)), 0, 0)
    place(mesh("roof", lathe([(0, 4.5), *beam], 40, marble), lathe(arc(2.9, 3.7, 18, 90, 8), 40, copper, True)), 0, 0)
    shaft = [(0.34, 0), (0.34, 0.12), (0.25, 0.2), (0.2, 2.95), (0.32, 3.12), (0.32, 3.24)]
    column = mesh("column", lathe(shaft, 14, marble))
    for i in range(10):
        place(column, 36 * i + 29, 2.72, 0.66)
    place(mesh("altar", lathe([(0.7, 0), (0.45, 0.2), (0.4, 0.7), (0.6, 0.85), (0, 0.85)], 8, marble)), 0, 0, 0.66)
    orb = mesh("orb", lathe(arc(0.65, 0.65, -90, 90, 14), 28, gold, True))
    place(orb, 0, 0, 1.5)
    place(orb, 0, 0, 6.55, (0.35, 0.35, 0.35))


def build_forest() -> None:
    grass, bark = material("grass", (0.11, 0.19, 0.045), 1), material("bark", (0.14, 0.08, 0.05))
    stone = material("stone", (0.36, 0.34, 0.31))
    place(mesh("ground", lathe([(90, 0), (0, 0)], 12, grass)), 0, 0)
    trunk = lathe([(0.22, 0), (0.15, 1.4)], 6, bark)
    boughs = [(0, 1.2), (1.5, 1.2), (0.6, 2.9), (1.15, 2.8), (0.4, 4.3), (0.75, 4.2), (0, 6)]
    firs = [mesh("fir", trunk, lathe(boughs, 7, material("needles", color)))
            for color in ((0.04, 0.14, 0.07), (0.08, 0.19, 0.06), (0.5, 0.2, 0.03))]
    for i in range(130):
        size = chance.uniform(0.7, 1.35)
        place(firs[2 if i % 9 == 4 else i % 2], 105 + (i * 97.3) % 155, 11 + 0.33 * i, 0, (size, size * 1.1, size))
    rock = mesh("rock", lathe([(0.8, 0), (1, 0.3), (0.6, 0.75), (0, 0.85)], 5, stone))
    for i in range(22):
        place(rock, i * 137.5, chance.uniform(5.5, 11), 0, [chance.uniform(0.2, 0.6) for _ in range(3)])
    slab = mesh("slab", lathe([(0.7, 0), (0.64, 0.07), (0, 0.07)], 6, stone))
    for i in range(7):
        place(slab, 26 + 5 * math.sin(i), 5 + 1.25 * i, 0, (1, 1, 0.75))


build_temple()
build_forest()
add("nodes", {"name": "sun", "rotation": turned(-68, -23), "extensions": {"KHR_lights_punctual": {"light": 0}}})
add("nodes", {"name": "camera", "camera": 0, "translation": [3.4, 3.6, 17], "rotation": turned(6.5, -3.5)})
gltf["extensions"] = {"KHR_lights_punctual": {"lights": [
    {"name": "sun", "type": "directional", "color": [1, 0.76, 0.5], "intensity": 7}]}}
gltf["cameras"] = [{"type": "perspective", "perspective": {"yfov": 0.62, "znear": 0.5, "zfar": 150}}]
gltf["scenes"] = [{"nodes": list(range(len(gltf["nodes"])))}]
gltf["buffers"] = [{"byteLength": len(buffer),
                    "uri": "data:application/octet-stream;base64," + base64.b64encode(buffer).decode()}]


def one_item_a_line(value: Any) -> str:
    return "[\n  " + ",\n  ".join(map(json.dumps, value)) + "]" if isinstance(value, list) else json.dumps(value)


members = ",\n".join(f' "{key}": {one_item_a_line(value)}' for key, value in gltf.items())
Path(__file__).with_name("temple.gltf").write_text("{\n" + members + "\n}\n")
