"""Why a value is not known. Decisions read the cause; its detail is only for messages."""

from __future__ import annotations

from enum import Enum


class Cause(Enum):
    INPUT = "it comes in from a caller, with no shape annotation"
    SETTING = "it comes from the command line or a configuration file"
    DATA = "it is only settled as the program runs"
    NOT_FOUND = "a name or an attribute could not be found"
    NOT_MODELLED = "no stub or native says what this does"
    NOT_FOLLOWED = "there is code for it, which was not followed"
    BUDGET = "a limit on the work was reached"
    MAY_HAVE_CHANGED = "code that was not seen may have changed it"
    JOIN = "it differs between paths, or between the passes of a loop"
    UNDECIDED = "it needs something else that is not known"
    BAD_ARGUMENTS = "the arguments of a call do not fit"
    ERROR = "something failed before it"
