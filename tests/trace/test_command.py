"""`glassbox explain`, and what `glassbox render` says and shows besides the picture."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any, Dict

VERTEX = """#version 330 core
layout(location = 0) in vec2 corner;
uniform float depth;
out vec2 uv;
void main() {
    uv = corner * 0.5 + 0.5;
    gl_Position = vec4(corner, depth, 1);
}
"""
FRAGMENT = """#version 330 core
in vec2 uv;
uniform float shift;
out vec4 color;
void main() {
    float root = sqrt(uv.x + shift);
    color = vec4(root, uv.y, 0, 1);
}
"""


class CommandTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        (self.folder / "a.vert").write_text(VERTEX)
        (self.folder / "a.frag").write_text(FRAGMENT)

    def write_frame(self, *draws: Dict[str, Any]) -> None:
        corners = {"location": 0, "format": "float32x2", "data": [-1, -1, 3, -1, -1, 3]}
        (self.folder / "frame.json").write_text(json.dumps({
            "version": 1, "convention": "opengl", "output": "color",
            "images": {"color": {"format": "rgba8unorm", "size": [8, 8]},
                       "z": {"format": "depth32float", "size": [8, 8]}},
            "meshes": {"all": {"attributes": [corners]}},
            "programs": {"a": {"vertex": "a.vert", "fragment": "a.frag"}},
            "passes": [{"color": [{"image": "color", "clear": [0, 0, 0, 1]}],
                        "depthStencil": {"image": "z", "clearDepth": 1},
                        "program": "a", "mesh": "all", "uniforms": {"depth": 0, "shift": 0}, "draws": draws}]}))

    def glassbox(self, words: str, status: int = 0) -> "subprocess.CompletedProcess[str]":
        done = subprocess.run([os.environ["GLASSBOX"], *words.split()], cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def test_json_lists_each_fragment_with_its_fate(self) -> None:
        self.write_frame({"state": {"cullMode": "front"}}, {"name": 'a "b"'}, {"uniforms": {"depth": 0.5, "shift": -1}},
                         {"uniforms": {"depth": 2}})
        fragments = json.loads(self.glassbox("explain frame.json 4 0 --json").stdout)["fragments"]
        self.assertEqual([(each["pass"], each["draw"], each["primitive"], each["fate"]) for each in fragments],
                         [(0, 0, 0, "culled"), (0, 1, 0, "written"), (0, 2, 0, "depth"), (0, 3, 0, "clipped")])
        self.assertEqual(fragments[1]["drawName"], 'a "b"')
        self.assertEqual(fragments[1]["shading"]["inputs"], {"uv": [0.5625, 0.9375]})
        self.assertEqual(fragments[1]["after"][0]["color"][0]["bytes"], [191, 239, 0, 255])
        self.assertEqual(fragments[2]["shading"]["outputs"]["color"][0], "NaN")
        test = fragments[2]["tests"][0]
        self.assertEqual((test["incoming"], test["compare"], test["stored"]), (0.75, "less", 0.5))

    def test_source_lines_come_with_their_values(self) -> None:
        self.write_frame({})
        self.assertRegex(self.glassbox("explain frame.json 4 0 --lines").stdout,
                         r"a.frag:6  float root = sqrt\(uv.x \+ shift\);\n +=> root = 0.75\n")
        self.assertNotIn("root", self.glassbox("explain frame.json 4 0").stdout)

    def test_a_pixel_outside_the_picture_is_refused(self) -> None:
        self.write_frame({})
        for pixel in ("8 0", "0 -1"):
            self.assertRegex(self.glassbox("explain frame.json " + pixel, 2).stderr, "frame.json: .* picture of 8x8")

    def test_watching_leaves_the_picture_alone_and_a_sound_frame_quiet(self) -> None:
        self.write_frame({}, {"name": "behind", "uniforms": {"depth": 0.5}})
        plain = self.glassbox("render frame.json -o a.png")
        counted = self.glassbox("render frame.json -o b.png --stats")
        self.assertEqual(plain.stdout + plain.stderr + counted.stderr, "")
        self.assertRegex(counted.stdout, r"0 +1 +64 +0 +0 +0 +0 +64 +0  behind")
        self.assertEqual((self.folder / "a.png").read_bytes(), (self.folder / "b.png").read_bytes())
        self.assertIn("here 2 to 2", self.glassbox("render frame.json -o b.png --view overdraw").stdout)
        self.assertIn("stencil buffer", self.glassbox("render frame.json -o b.png --view stencil", 2).stderr)

    def test_mistakes_are_told_unasked(self) -> None:
        self.write_frame({"state": {"cullMode": "front"}})
        self.assertIn("frame.json: pass 0, draw 0: 1 of 1 triangle culled",
                      self.glassbox("render frame.json -o a.png").stderr)
        self.assertEqual(self.glassbox("render frame.json -o a.png --quiet").stderr, "")
        self.write_frame({"uniforms": {"shift": -0.25}})
        self.assertIn("from line 6 on, where root = NaN", self.glassbox("render frame.json -o a.png").stderr)


if __name__ == "__main__":
    unittest.main()
