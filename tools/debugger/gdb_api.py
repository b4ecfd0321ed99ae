"""gdb's module, untyped: the stubs that some systems have for it lack frame filters and xmethods."""

import importlib
from typing import Any

gdb: Any = importlib.import_module("gdb")
for part in ("FrameDecorator", "xmethod"):
    importlib.import_module("gdb." + part)
