"""A finding that is shown in another file keeps the places that its notes name."""

from scripts import write

from shapecheck._engine.driver.session import Session, Unit
from shapecheck._findings import Note, Place

FILES = {
    "train.py": """
        from torchvision import transforms
        from loading import main
        main(transforms.Normalize([0.5] * 3, [0.5] * 3).__call__)
    """,
    "loading.py": """
        import torch
        def main(prepare):
            prepare(torch.zeros(4, 8, 8))
    """,
}


def test_a_line_of_the_first_file_gains_its_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, FILES)
    report = Session([]).check(Unit(str(tmp_path / "train.py"), "train", (str(tmp_path),)))
    assert "this Normalize is built at train.py:6" in report.inside[0][1].notes


def test_only_the_places_of_a_note_are_renamed():
    note = Note("the test at line 8, not line 80, is true (lib/a.py:8)", (Place("", 8),))
    moved = note.with_file_renamed("", "a.py")
    assert moved.text == "the test at a.py:8, not line 80, is true (lib/a.py:8)"
    assert moved.with_file_renamed("a.py", "") == note
