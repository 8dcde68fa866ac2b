"""A file's text is what Python would read."""

from importlib.util import decode_source

import pytest

from shapecheck._engine.source.files import UNREADABLE, File


def outcome(read):
    try:
        return read()
    except UNREADABLE as error:
        return type(error), str(error)


@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf", b"\xef\xbb\xbf" * 2, b"\n", b"\n\n"])
def test_text_is_decoded_as_python_does(start):
    for first in (b"", b"# coding: latin-1\n", b"# coding: none\n", b"# \xe9\n", b"a\r\n", b"a\r"):
        for rest in (b"", b"\n\nb = '\xc3\xa9'", b"\n\nb = '\xe9'"):
            data = start + first + rest
            ours = outcome(lambda data=data: File("a.py", data).text)
            assert ours == outcome(lambda data=data: decode_source(data)), data
