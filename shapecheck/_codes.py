"""The error codes. They are all that the plugin needs of findings until it has some."""

from typing import NamedTuple


class Code(NamedTuple):
    """An error code's meaning, and whether it is reported unless switched off."""

    description: str
    on_by_default: bool = True
    # A note is shown and silenced as an error is, but does not fail the run.
    is_note: bool = False

    @property
    def is_mistake(self) -> bool:
        """Whether it fails a run with the default options."""
        return self.on_by_default and not self.is_note


CODES = {
    "shape-mismatch": Code("An operator, a layer, an unpacking or an assert cannot work"),
    "shape-arg": Code("An argument breaks its shape annotation"),
    "shape-return": Code("A returned value breaks its shape annotation"),
    "shape-assign": Code("An assigned value breaks its shape annotation"),
    "shape-dtype": Code("A tensor has the wrong dtype"),
    "shape-annotation": Code("A shape annotation is malformed"),
    "shape-broadcast": Code("A loss pairs each sample with every other"),
    "shape-scramble": Code("A reshape moves an axis, which only a transpose can do"),
    "shape-options": Code("A script does not accept the arguments that follow `--`"),
    "shape-internal": Code("The checker failed on one function"),
    "shape-limit": Code("A limit cut short the check of an annotated function", is_note=True),
    "shape-unproven": Code("A requirement on sizes was assumed", False),
    "shape-data-dependent": Code("A size depends on values, which forces a device sync", False),
    "shape-unknown": Code("An annotation could not be checked", False),
}
