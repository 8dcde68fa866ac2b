"""Names that tell, from syntax alone, what a piece of code does.

These hold only Python's own at first. Each library adds its names when it is registered.
"""

from __future__ import annotations

# Packages that stubs and natives stand for. Their source is never followed.
MODELLED_PACKAGES: set[str] = set()
# Packages that are taken for unknown code even if they are installed.
UNREAD_PACKAGES: set[str] = set()
# Packages of stubs that are loaded once more under another name, and so in another library.
STUB_COPIES: dict[str, str] = {}
# Packages that models are built with.
LAYER_PACKAGES: set[str] = set()
# The methods that calling a layer runs.
LAYER_METHODS: set[str] = set()
# The attributes of a layer that hold its hooks.
HOOK_ATTRIBUTES: list[str] = []
# Methods that a training framework calls before any batch.
SETUP_HOOKS: set[str] = set()
# Methods that change the length or the shape of their receiver.
CHANGING_METHODS = {
    *("append", "extend", "insert", "update", "pop", "popitem"),
    *("remove", "clear", "add", "setdefault", "sort", "reverse", "discard"),
    *("difference_update", "intersection_update", "symmetric_difference_update"),
    *("__setitem__", "__delitem__"),
}
# Methods that change how a model works, and functions that change a library's defaults. What one
# does where it is not followed is left to `Library.allow_for`.
SWITCHING_METHODS: set[str] = set()
DEFAULT_SETTERS: set[str] = set()
# Methods that give something from any depth inside their receiver, or go through such things.
ACCESSORS: set[str] = set()
# Methods that change the shape of an array.
RESHAPE_IN_PLACE: set[str] = set()
# Functions that change the shapes of the arrays that they are given.
RESHAPE_ARGUMENTS: set[str] = set()
# Attributes of an array that change its shape or its dtype when they are set.
SHAPING_ATTRIBUTES: set[str] = set()
# Methods that change their receiver only when given a certain keyword, each with that keyword.
CHANGING_IF_ASKED: dict[str, str] = {}
# Methods that set the attribute which their first argument names.
ATTRIBUTE_SETTERS = {"setattr"}
# Attributes that show an object's other attributes as a dict.
ATTRIBUTE_TABLES = {"__dict__"}
# Attributes that can be set without changing a shape.
SHAPELESS_ATTRIBUTES: set[str] = set()
# Attributes that hold an array, so that storing into one only fills in its values.
ARRAY_ATTRIBUTES: set[str] = set()
# Attributes and methods that give an array's sizes.
SIZE_ATTRIBUTES: set[str] = set()
# Attributes that show the code to expect an array, and not a tuple of them.
ARRAY_ONLY_ATTRIBUTES: set[str] = set()
# Methods that make an array, and that hardly any other kind of object has.
ARRAY_ONLY_METHODS: set[str] = set()
# Methods and attributes of an array that give something else, or nothing.
GIVE_NO_ARRAY: set[str] = set()
# Operators that hand back the very array that they are given if it already suits.
MAY_GIVE_SELF: set[str] = set()
# Operators that give no view, unless they are given anything but True for `COPY_KEYWORDS`.
COPYING_OPERATORS: set[str] = set()
COPY_KEYWORDS: set[str] = set()
# How the names end of operators that make a new array on the model of another.
FACTORY_SUFFIXES: set[str] = set()
# Operators that make an array of zeros, which often stands for one that was not given.
PLACEHOLDERS: set[str] = set()
# Words in the name of a parameter or an attribute that is neither a dtype nor an array.
INERT_NAMES: set[str] = set()
# Methods that give an array the shape that they are given.
RESHAPING_METHODS: set[str] = set()
# Attributes by which a class takes over the operators that are given its instances.
OVERRIDING_HOOKS: set[str] = set()
# Attributes and functions that make a plain value even of an array with operators of its own.
GIVE_PLAIN_VALUES: set[str] = set()
# Keywords that ask such a function to keep the array's class after all.
SUBCLASS_KEYWORDS: set[str] = set()
# Methods that cast a whole model, and those that do so if they are given a dtype.
CASTING_METHODS: set[str] = set()
CASTING_IF_ASKED: set[str] = set()
# Words in the name of an argument that is a floating dtype.
PRECISION_NAMES: set[str] = set()
# Methods that reduce an array.
REDUCTIONS: set[str] = set()
# Settings of a layer that are not counts of its features, though they may equal one.
LAYER_OPTIONS: set[str] = set()
# Functions, context managers and decorators under which code is meant to fail.
EXPECT_FAILURE: set[str] = set()
# Those among them that catch just the exceptions that they are given.
CATCH_ARGUMENTS: set[str] = set()
# Exceptions of libraries that no wrong shape or dtype raises.
UNRELATED_EXCEPTIONS: set[str] = set()
# Decorators that run a function with some names replaced, which its own check would not see.
PATCHERS: set[str] = set()
# Decorators that keep the promises of the annotations under them, even if they are not followed.
KEEP_CONTRACTS: set[str] = set()
# Functions that only save or show what they are given.
OUTPUT_FUNCTIONS = {"print", "write"}
# The attributes of a function that change what it does.
PATCHABLE = frozenset(("__defaults__", "__kwdefaults__", "__code__"))
# What ends the program, when it is called or raised.
EXITS = frozenset(("exit", "quit", "_exit", "SystemExit"))
# Functions that show the traceback of the exception being handled.
SHOW_TRACEBACK = {"print_exc", "format_exc", "exception"}
# Methods of loggers, which only read what they are given.
LOGGING_METHODS: set[str] = set()
