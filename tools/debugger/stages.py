"""The stops of the tour."""

from typing import NamedTuple, Tuple


class Stage(NamedTuple):
    name: str
    # Where it stops. A shader has no function here: its stop is in the user's code.
    functions: Tuple[str, ...]
    job: str
    # The lines of the pixel's history that belong to it, by their labels.
    labels: Tuple[str, ...] = ()
    # Shown at the stop.
    variables: Tuple[str, ...] = ()
    # Why a fragment may go past without stopping.
    absent: str = ""
    # For a function that also runs for the rest of the quad: the pixel that it is running for.
    pixel: Tuple[str, ...] = ()


DRAWING = tuple("(anonymous namespace)::draw_" + shape for shape in ("polygon", "line", "point"))

STAGES = (
    Stage("input assembly", ("assemble_primitive",), "finds the primitive's vertices in the mesh", (), ("id", "call")),
    Stage("vertex shader", (), "gives a vertex its position in clip space, and its varyings", ("vertex",)),
    Stage("geometry shader", (), "may replace the primitive by others", ("geometry",), absent="the program has none"),
    Stage("clipping", ("rasterize",), "cuts away what lies outside the near and far planes and the guard band",
          ("clipping",)),
    Stage("set-up", DRAWING, "finds which way the primitive faces in the window, culls it, and makes its planes",
          ("window", "set-up")),
    Stage("coverage", ("coverage_at",), "tests the pixel's samples against the three edges", ("coverage",),
          ("x", "y", "primitive.corner"), pixel=("x", "y")),
    Stage("interpolation", ("interpolate",), "mixes the vertices' varyings by the pixel's barycentric weights",
          ("weights",), ("fragment",), pixel=("fragment.x", "fragment.y")),
    Stage("fragment shader", (), "turns the varyings into a colour", ("varyings", "texels", "output")),
    Stage("scissor test", ("scissor_test",), "drops what is outside a rectangle", ("scissor",), ("call.scissor",)),
    Stage("alpha test", ("alpha_test",), "compares alpha with a reference", ("alpha",), ("alpha", "test"), "it is off"),
    Stage("stencil test", ("stencil_test",), "compares a reference with the stencil buffer", ("stencil",),
          ("rules.reference", "stored_stencil", "rules.stencil"), "it is off, or there is no stencil buffer"),
    Stage("depth test", ("depth_test",), "compares the fragment's depth with the stored one, as the buffer's codes",
          ("depth",), ("depth", "rules.depth_compare"), "there is no depth buffer"),
    Stage("blend", ("blend",), "joins the shader's colour with the stored one", ("blend",),
          ("in.source", "in.destination", "equations"), "it is off, so the colour replaces the stored one"),
    Stage("write", ("encode_output",), "rounds the colour to the target's format", ("write mask", "before", "after"),
          ("color", "format")),
)

# In the order of glassbox::Stage.
SHADERS = tuple(index for index, stage in enumerate(STAGES) if not stage.functions)
