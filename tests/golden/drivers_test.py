"""Mesa's software drivers under the envelope, and the Vulkan replay under the validation layer."""
import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from command_case import CONFORMANCE, GLASSBOX, HERE, CommandCase

VALIDATED = {"VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation",
             "VK_LAYER_ENABLES": "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT"}
RESTART = 4294967295
SPRITE_SHADERS = {
    "sized.vert": "layout(location = 0) in vec2 at;\n"
                  "void main() { gl_Position = vec4(at, 0.5, 1); gl_PointSize = 7.0; }",
    "coord.frag": "out vec4 result;\nvoid main() { result = vec4(gl_PointCoord, gl_PointCoord.y, 1); }",
    "dots.geom": "layout(triangles) in; layout(points, max_vertices = 3) out; in vec3 color[];\nvoid main() {\n"
                 "for (int i = 0; i < 3; ++i) { gl_Position = gl_in[i].gl_Position * vec4(0.5, 0.5, 1, 1); "
                 "EmitVertex(); } }",
    "white.frag": "out vec4 result;\nvoid main() { result = vec4(1); }",
    "fade.frag": "in vec3 color; out vec4 result;\n"
                 "void main() { result = color.rgbr; if (color.g > 0.5) return; result.a = color.b; }",
}


def frame_of_what_vulkan_lacks(convention: str, samples: int) -> dict[str, Any]:
    """Point coordinates, default point sizes, an alpha test, a restart in a list, and depth and stencil to read."""
    frame: dict[str, Any] = json.loads(Path("frames/wedge.json").read_text())
    frame["convention"] = convention
    frame["images"] = {name: {"format": format, "size": [40, 28], "samples": samples}
                       for name, format in (("color", "rg8unorm"), ("depth", "depth24plus-stencil8"))}
    frame["meshes"]["points"] = frame["meshes"]["wedge"] | {"topology": "point-list"}
    frame["meshes"]["wedge"]["indices"] = {"data": [1, 2, RESTART, 0, 1, 2, 0]}
    frame["programs"] |= {"sprite": {"vertex": "sized.vert", "fragment": "coord.frag"},
                          "dots": {"vertex": "wedge.vert", "geometry": "dots.geom", "fragment": "white.frag"},
                          "fade": {"vertex": "wedge.vert", "fragment": "fade.frag"}}
    frame["passes"][0] |= {
        "depthStencil": {"image": "depth", "clearDepth": 1, "clearStencil": 3},
        "state": {"depthCompare": "always", "stencilFront": {"passOp": "increment-clamp"}},
        "draws": [{"program": "fade", "mesh": "wedge", "state": {"alphaTest": {"compare": "less", "reference": 0.4}}},
                  {"program": "sprite", "mesh": "points"}, {"program": "paint", "mesh": "points"},
                  {"program": "dots", "mesh": "wedge"}]}
    if samples > 1:
        del frame["passes"][0]["draws"][1]  # lavapipe's multisampled point coordinates are half a pixel off
    return frame


class Drivers(CommandCase):
    def require(self, api: str) -> None:
        if "llvmpipe" not in self.glassbox(f"replay --api {api} --list-devices"):
            self.skipTest(f"Mesa's software driver for {api} is not installed")

    def test_lavapipe_is_accepted_on_the_conformance_frames_and_the_replay_is_valid(self) -> None:
        self.require("vulkan")
        output = self.glassbox("compare --api vulkan --device llvmpipe", CONFORMANCE, env=VALIDATED)
        self.assertNotIn("Validation", output)

    def test_what_vulkan_lacks_is_made_up_for_in_every_convention(self) -> None:
        self.require("vulkan")
        for name, text in SPRITE_SHADERS.items():
            Path("frames", name).write_text(f"#version 330 core\n{text}\n")
        for convention, samples in (("opengl", 1), ("vulkan", 4), ("direct3d", 1)):
            Path(f"frames/{convention}.json").write_text(json.dumps(frame_of_what_vulkan_lacks(convention, samples)))
        Path("frames/wedge.json").unlink()
        for image in ("color", "depth"):
            output = self.glassbox(f"compare frames --api vulkan --device llvmpipe --image {image}", env=VALIDATED)
            self.assertNotIn("Validation Error", output)

    def test_an_unknown_device_is_an_error_that_lists_the_others(self) -> None:
        self.require("vulkan")
        self.assertIn("llvmpipe", self.glassbox("compare frames --api vulkan --device absent", status=2))

    def test_llvmpipe_is_accepted_and_softpipe_is_rejected_for_its_fill_rule(self) -> None:
        self.require("opengl")
        self.glassbox("compare --api opengl --device llvmpipe", CONFORMANCE)
        for frame in CONFORMANCE.glob("ties-*.json"):
            output = self.glassbox("compare --api opengl --device softpipe", frame, status=1,
                                   env={"GALLIUM_DRIVER": "softpipe"})
            self.assertIn("fill rule", output)

    def test_planted_bugs_are_caught(self) -> None:
        self.require("opengl")
        shutil.copytree(CONFORMANCE, "slice", ignore=shutil.ignore_patterns("*-opengl.json", "*-direct3d.json"))
        done = subprocess.run([sys.executable, "-B", HERE / "measure_envelope.py", GLASSBOX, "slice", "--apis=opengl"],
                              capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertIn("caught: ", done.stdout)
