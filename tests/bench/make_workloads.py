#!/usr/bin/python3
"""Writes the ten benchmark workloads as frame files. Needs Debian's python3-numpy and python3-pil."""
import argparse
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from frame_writer import SKY, Frame
from shapes import box, cards, disc, flat, ground, look_at, merge, noise, place, torus

SHADERS = Path(__file__).resolve().parent.parent / "conformance" / "frames" / "shaders"
CLAMPED = {"addressModeU": "clamp-to-edge", "addressModeV": "clamp-to-edge"}
NEAREST = {"magFilter": "nearest", "minFilter": "nearest", **CLAMPED}
OVER = {"color": {"srcFactor": "src-alpha", "dstFactor": "one-minus-src-alpha"},
        "alpha": {"dstFactor": "one-minus-src-alpha"}}


def dense_mesh(f: Frame, copies: int = 1) -> None:
    """Two million triangles of about a pixel each."""
    uniforms = {**f.camera([0, 2.2, 1.7], [0, -0.2, 0]), **f.lighting(), "model": place([0, 0, 0]), "tint": f.tint()}
    positions, normals, uvs, indices = torus(1600, 640, 0.03)
    rings = merge([(positions * (1 - 0.09 * i) + [0, 0.1 * i, 0] if i else positions, normals, uvs, indices)
                   for i in range(copies)])
    f.add_pass("opaque", [{}], program=f.program("mesh.vert", "phong.frag"), mesh=f.mesh("ring", rings),
               uniforms=uniforms, state={"cullMode": "back"})


def many_draws(f: Frame) -> None:
    """Ten thousand draws of 12 to 144 triangles."""
    uniforms = {**f.camera([0, 45, 70], [0, 0, 8]), **f.lighting()}
    f.add_pass("opaque", f.scatter(10000, 55, [f.mesh("box", box(1)), f.mesh("ring", torus(12, 6))], 0.6),
               program=f.program("mesh.vert", "phong.frag"), uniforms=uniforms, state={"cullMode": "back"})


def particles(f: Frame) -> None:
    """Blended, textured overdraw."""
    r = f.rng
    centres = r.uniform(-1, 1, (1500, 3)) * [9, 5, 3]
    mesh = f.mesh("cards", cards(centres[np.argsort(centres[:, 2])], r.uniform(0.5, 2, 1500), np.zeros(1500)))
    smoke = f.texture("smoke", np.concatenate([noise(r, 256, 3), disc(256)], -1))
    f.add_pass("transparent", [{}], program=f.program("mesh.vert", "unlit.frag"), mesh=mesh, textures={"albedo": smoke},
               uniforms={**f.camera([0, 0.5, 10], [0, 0, 0]), "model": place([0, 0, 0]), "tint": f.tint(0.8)},
               state={"blend": OVER, "depthWrite": False})


def foliage(f: Frame) -> None:
    """Alpha-tested, two-sided cards, where early depth writes are ruled out."""
    r = f.rng
    leaf = f.texture("leaf", np.concatenate([noise(r, 512, 3), noise(r, 512, 1) * np.minimum(3 * disc(512), 1.1)], -1))
    centres = r.uniform(-1, 1, (6000, 3)) * [16, 7, 10]
    mesh = f.mesh("cards", cards(centres, r.uniform(0.6, 1.6, 6000), r.uniform(0, 7, 6000)))
    f.add_pass("cutout", [{}], program=f.program("mesh.vert", "cutout.frag"), mesh=mesh, textures={"albedo": leaf},
               uniforms={**f.camera([0, 1, 17], [0, 0, 0]), "toLight": flat(f.to_light), "model": place([0, 0, 0]),
                         "tint": [0.6, 1.4, 0.5, 1]})


def shadows(f: Frame, color: list[dict[str, Any]] | None = None) -> None:
    """A shadow map, then trilinear texturing, four filtered shadow taps and fog over 400 objects."""
    side = 2048 if f.size[0] > 512 else 256
    f.target("shadow", "depth32float", size=[side, side])
    draws = f.scatter(400, 28, [f.mesh("box", box(4)), f.mesh("ring", torus(40, 16))], 1.3)
    light = np.diag([1 / 45, 1 / 45, -1 / 60, 1]) @ look_at(f.to_light, [0, 0, 0])
    f.add_pass("shadow map", [{**d, "uniforms": {"model": d["uniforms"]["model"]}} for d in draws], color=[],
               depthStencil={"image": "shadow", "clearDepth": 1}, program=f.program("mesh.vert", "depth.frag"),
               uniforms={"viewProjection": flat(light)}, state={"depthBias": 4096, "depthBiasSlopeScale": 2.5})
    floor = {"mesh": f.mesh("ground", ground(300, 40)), "uniforms": {"model": place([0, 0, 0]), "tint": [1, 1, 1, 1]}}
    to_texture = np.array([[0.5, 0, 0, 0.5], [0, 0.5, 0, 0.5], [0, 0, 0.5, 0.5], [0, 0, 0, 1]])
    f.add_pass("opaque", [floor, *draws], program=f.program("mesh.vert", "shadowed.frag"), state={"cullMode": "back"},
               color=color or [{"image": "color", "clear": SKY}],
               uniforms={**f.camera([4, 11, 33], [0, 0, 10]), **f.lighting(), "worldToShadow": flat(to_texture @ light),
                         "fog": [*SKY[:3], 0.014], "shadowTexel": 1 / side},
               textures={"albedo": f.texture("stone", 0.35 + noise(f.rng, side // 2, 3)),
                         "shadowMap": {"image": "shadow", "compare": "less-equal", **CLAMPED}})


def msaa(f: Frame) -> None:
    """A scene of the shadows kind with four samples a pixel."""
    f.target("samples", "rgba8unorm", samples=4)
    f.target("depth", "depth24plus-stencil8", samples=4)
    shadows(f, [{"image": "samples", "clear": SKY, "resolve": "color"}])


def pbr(f: Frame) -> None:
    """Three textures and four GGX lights a pixel, into an sRGB target."""
    r = f.rng
    f.target("color", "rgba8unorm-srgb")
    side = 1024 if f.size[0] > 512 else 128
    textures = {"albedo": f.texture("albedo", noise(r, side, 3), "rgba8unorm-srgb"),
                "metalRough": f.texture("material", noise(r, side, 3)),
                "normalMap": f.texture("normals", noise(r, side, 3) * [1, 1, 0] + [0, 0, 1])}
    draws = [{"mesh": f.mesh("ground", ground(60, 12)), "uniforms": {"model": place([0, 0, 0])}}]
    draws += [{**d, "uniforms": {"model": d["uniforms"]["model"]}}
              for d in f.scatter(24, 5, [f.mesh("ring", torus(96, 32))], 0.9)]
    f.add_pass("opaque", draws, program=f.program("mesh.vert", "pbr.frag"), textures=textures,
               state={"cullMode": "back"},
               uniforms={**f.camera([0, 8, 7], [0, 0, 1]), "eye": flat(f.eye),
                         "lightColor": flat(r.uniform(25, 70, 12)),
                         "lightPosition": flat((r.uniform(-1, 1, (4, 3)) * [7, 1, 6] + [0, 6, 0]).ravel())})


def stencil_volumes(f: Frame) -> None:
    """Two-sided depth-fail counting over 300 large volumes with colour writes off, then one masked blend."""
    r = f.rng
    camera, model = f.camera([0, 14, 24], [0, 0, 4]), place([0, 0, 0])
    floor = {"mesh": f.mesh("ground", ground(120, 1)), "uniforms": {"model": model, "tint": [1, 1, 1, 1]}}
    f.add_pass("opaque", [floor, *f.scatter(100, 18, [f.mesh("box", box(1))], 1.5)],
               program=f.program("mesh.vert", "phong.frag"), uniforms={**camera, **f.lighting()},
               state={"cullMode": "back"})
    count = {"depthWrite": False, "writeMask": "", "depthClamp": True,
             "stencilFront": {"depthFailOp": "decrement-wrap"}, "stencilBack": {"depthFailOp": "increment-wrap"}}
    volumes = [
        {"uniforms": {"model": place([r.uniform(-22, 22), -3, r.uniform(-20, 14)], [1.3, 22, 1.3], r.uniform(0, 7))}}
        for _ in range(300)]
    keep = {"color": [{"image": "color"}], "depthStencil": {"image": "depth"}}
    f.add_pass("volumes", volumes, program=f.program("mesh.vert", "depth.frag"), mesh="box", uniforms=camera,
               state=count, **keep)
    darken = {"depthCompare": "always", "depthWrite": False, "blend": OVER, "stencilFront": {"compare": "not-equal"}}
    f.add_pass("darken", [{"uniforms": {"tint": [0, 0, 0.1, 0.6]}}], program=f.program("screen.vert", "solid.frag"),
               mesh=f.screen_mesh(), state=darken, **keep)


def grass(f: Frame) -> None:
    """A geometry shader grows 100,000 points into 500,000 thin triangles."""
    roots = f.rng.uniform(-1, 1, (100000, 4)) * [14, 0, 12, np.pi]
    f.add_pass("grass", [{}], program=f.program("grass.vert", "grass.geom", "color.frag"),
               mesh=f.mesh("roots", [roots], "point-list"), uniforms=f.camera([0, 5, 13], [0, 0, 4]))


def post(f: Frame) -> None:
    """Depth-normals and colour written together, an outline pass and a two-pass blur."""
    for name in "base", "depthNormal", "ping", "pong":
        f.target(name, "rgba8unorm")
    uniforms = {**f.camera([0, 12, 26], [0, 0, 4]), "view": flat(f.view), "far": 100}
    f.add_pass("g-buffer", f.scatter(200, 18, [f.mesh("box", box(1)), f.mesh("ring", torus(32, 12))], 1.4),
               color=[{"image": "base", "clear": SKY}, {"image": "depthNormal", "clear": [0.5, 0.5, 1, 1]}],
               program=f.program("mesh.vert", "gbuffer.frag"), uniforms=uniforms, state={"cullMode": "back"})
    dx, dy = 1 / f.size[0], 1 / f.size[1]
    f.screen_pass("outline", "ping", "outline.frag", {n: {"image": n, **NEAREST} for n in ("base", "depthNormal")},
                  {"texel": [dx, dy]})
    f.screen_pass("blur x", "pong", "blur.frag", {"source": {"image": "ping", **CLAMPED}}, {"stride": [dx, 0]})
    f.screen_pass("blur y", "color", "blur.frag", {"source": {"image": "pong", **CLAMPED}}, {"stride": [0, dy]})


def huge_mesh(f: Frame) -> None:
    """Ten times dense_mesh in one draw, to show how time and memory grow. It is not one of the ten."""
    dense_mesh(f, 10)


THE_TEN: list[Callable[[Frame], None]] = [
    dense_mesh, many_draws, particles, foliage, shadows, msaa, pbr, stencil_volumes, grass, post]
WORKLOADS = {workload.__name__: workload for workload in THE_TEN}


def write_workload(folder: Path, name: str, size: list[int], seed: int) -> None:
    shutil.copytree(SHADERS, folder / "shaders", dirs_exist_ok=True)
    frame = Frame(folder, name, size, seed)
    (huge_mesh if name == "huge_mesh" else WORKLOADS[name])(frame)
    frame.save()


def parse_size(text: str) -> list[int]:
    width, height = text.split("x")
    return [int(width), int(height)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--size", type=parse_size, default=[1920, 1080], metavar="WxH")
    parser.add_argument("--only", nargs="+", choices=[*WORKLOADS, "huge_mesh"], default=list(WORKLOADS), metavar="NAME")
    args = parser.parse_args()
    for name in args.only:
        write_workload(args.folder, name, args.size, args.seed)


if __name__ == "__main__":
    main()
