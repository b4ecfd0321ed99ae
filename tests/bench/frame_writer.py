"""Writes one workload's frame file, with its arrays and textures beside it."""
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from shapes import Array, flat, look_at, place, unit

SKY = [0.55, 0.65, 0.8, 1]
Object = dict[str, Any]


class Frame:
    def __init__(self, folder: Path, name: str, size: Sequence[int], seed: int) -> None:
        self.folder, self.name, self.size, self.blob = folder, name, list(size), bytearray()
        self.rng = np.random.default_rng([seed, *name.encode()])
        self.doc: Object = {"version": 1, "convention": "opengl", "images": {}, "meshes": {}, "programs": {},
                            "passes": [], "output": "color"}
        self.target("color", "rgba8unorm")
        self.target("depth", "depth24plus-stencil8")
        self.to_light = unit(self.rng.uniform(-0.1, 0.1, 3) + [0.5, 0.8, 0.35])

    def target(self, name: str, texel_format: str, **more: Any) -> None:
        self.doc["images"][name] = {"format": texel_format, "size": self.size, **more}

    def texture(self, name: str, texels: Array, texel_format: str = "rgba8unorm") -> Object:
        file = f"{self.name}-{name}.png"
        codes = (np.clip(texels, 0, 1) * 255).round().astype(np.uint8)
        Image.fromarray(codes).save(self.folder / file, compress_level=1)
        self.doc["images"][name] = {"format": texel_format, "file": file, "mipmaps": True}
        return {"image": name, "mipmapFilter": "linear"}

    def array(self, values: Array, dtype: str) -> Object:
        entry = {"file": f"{self.name}.bin", "offset": len(self.blob), "count": len(values)}
        self.blob += np.asarray(values, dtype).tobytes()
        return entry

    def mesh(self, name: str, parts: Sequence[Array], topology: str = "triangle-list") -> str:
        """`parts` are the attributes, each a table, and then perhaps a list of indices."""
        attributes = [p for p in parts if p.ndim == 2]
        mesh: Object = {"topology": topology, "attributes": [
            {"location": i, "format": f"float32x{len(a[0])}", **self.array(a, "<f4")}
            for i, a in enumerate(attributes)]}
        if len(attributes) < len(parts):
            mesh["indices"] = self.array(parts[-1], "<u4")
        self.doc["meshes"][name] = mesh
        return name

    def screen_mesh(self) -> str:
        return self.mesh("screen", [np.array([[-1, -1], [3, -1], [-1, 3]])])

    def program(self, *files: str) -> str:
        stage = {"vert": "vertex", "geom": "geometry", "frag": "fragment"}
        name = "-".join(f.split(".")[0] for f in files)
        self.doc["programs"][name] = {stage[f[-4:]]: f"shaders/{f}" for f in files}
        return name

    def camera(self, eye: Sequence[float], target: Sequence[float], near: float = 0.5, far: float = 200.0) -> Object:
        self.eye: Array = np.array(eye) * self.rng.uniform(0.95, 1.05, 3)
        self.view, f = look_at(self.eye, target), 1.8
        projection = np.array([[f * self.size[1] / self.size[0], 0, 0, 0], [0, f, 0, 0],
                               [0, 0, (far + near) / (near - far), 2 * far * near / (near - far)], [0, 0, -1, 0]])
        return {"viewProjection": flat(projection @ self.view)}

    def lighting(self) -> Object:
        return {"eye": flat(self.eye), "toLight": flat(self.to_light)}

    def tint(self, alpha: float = 1.0) -> list[float]:
        return flat([*self.rng.uniform(0.35, 1, 3), alpha])

    def add_pass(self, name: str, draws: Sequence[Object], **keys: Any) -> None:
        spec = {"name": name, "color": [{"image": "color", "clear": SKY}],
                "depthStencil": {"image": "depth", "clearDepth": 1, "clearStencil": 0}, **keys, "draws": draws}
        self.doc["passes"].append({k: v for k, v in spec.items() if v is not None})

    def screen_pass(self, name: str, into: str, fragment: str, textures: Object, uniforms: Object) -> None:
        self.add_pass(name, [{"textures": textures, "uniforms": uniforms}], color=[{"image": into}], depthStencil=None,
                      program=self.program("screen.vert", fragment), mesh=self.screen_mesh())

    def scatter(self, count: int, side: float, meshes: Sequence[str], scale: float) -> list[Object]:
        """One draw for each object, in no order of depth."""
        r = self.rng

        def model() -> list[float]:
            at = [r.uniform(-side, side), r.uniform(0.5, 3) * scale, r.uniform(-side, side)]
            return place(at, scale * r.uniform(0.6, 1.4), r.uniform(0, 7))
        return [{"mesh": meshes[i * len(meshes) // count], "uniforms": {"tint": self.tint(), "model": model()}}
                for i in range(count)]

    def save(self) -> None:
        if self.blob:
            (self.folder / f"{self.name}.bin").write_bytes(self.blob)
        (self.folder / f"{self.name}.json").write_text(json.dumps(self.doc))
