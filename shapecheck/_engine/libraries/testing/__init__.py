"""pytest and unittest, under which code may be meant to fail."""

from __future__ import annotations

from shapecheck._engine.source import idioms
from shapecheck._engine.state.registry import LEAVES_ARGUMENTS

LEAVES_ARGUMENTS["unittest.mock.patch"] = False
idioms.MODELLED_PACKAGES.add("pytest")
idioms.EXPECT_FAILURE.update(("raises", "xfail", "expectedFailure", "assertRaises"))
idioms.EXPECT_FAILURE.update(("assertRaisesRegex", "assertRaisesRegexp", "RaisesGroup"))
idioms.PATCHERS.add("patch")
