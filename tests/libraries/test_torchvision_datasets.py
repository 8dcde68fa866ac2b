"""torchvision's data sets, on blank files of their published lengths."""

from textwrap import dedent

import numpy as np
import pytest
import real_runs
from marks import assert_marks
from PIL import Image
from vision import IMPORTS, torchvision, write_idx, write_pickle, zeros

datasets = torchvision.datasets


@pytest.fixture
def agrees(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for module in ("mnist", "cifar", "svhn", "stl10", "celeba", "omniglot"):
        monkeypatch.setattr(getattr(datasets, module), "check_integrity", lambda *_, **__: True)
    return lambda body: real_runs.agrees(IMPORTS + dedent(body))


def write_mnist(folder, prefix, count):
    write_idx(folder / f"raw/{prefix}-images-idx3-ubyte", (count, 28, 28))
    write_idx(folder / f"raw/{prefix}-labels-idx1-ubyte", (count,))


def write_image(path, mode, size):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.new(mode, size).save(path)


def test_mnist(agrees, tmp_path):
    write_mnist(tmp_path / "MNIST", "train", 60000)
    for name in ("MNIST", "FashionMNIST", "KMNIST"):
        write_mnist(tmp_path / name, "t10k", 10000)
    errors = agrees("""
        train = datasets.MNIST(".", transform=T.ToTensor())
        test = datasets.MNIST(root=".", train=False, transform=T.ToTensor())
        reveal_type(train.data)
        reveal_type(train.train_labels)
        reveal_type(test.test_data)
        reveal_type(test.targets)
        reveal_type(torch.zeros(len(train), len(train.classes)))
        reveal_type(datasets.FashionMNIST(".", False).data)
        reveal_type(np.array(datasets.KMNIST(".", False)[3][0]))
        images, labels = next(iter(DataLoader(train, batch_size=64, shuffle=True)))
        reveal_type(images)
        reveal_type(labels)
        nn.Linear(784, 10)(images)  # E: shape-mismatch
        test.data, test.targets = test.data[:100], test.targets[:100]
        for images, labels in DataLoader(test, 64):
            images.view(64, 784)  # E: shape-mismatch
        for images, labels in DataLoader(test, 64, drop_last=True):
            images.view(64, 784)
        for image, label in test:
            reveal_type(image)
        test.target_transform = lambda y: F.one_hot(torch.tensor(y), 10)
        reveal_type(next(iter(DataLoader(random_split(test, [90, 10])[1], 32)))[1])
        test.transform = T.Compose([T.ToTensor(), T.Normalize([0.5] * 3, [0.5] * 3)])
        next(iter(DataLoader(test)))  # E: shape-mismatch
    """)
    assert errors[-1].notes[-1].startswith("this Normalize is built at line")


def test_relatives_of_mnist(agrees, tmp_path):
    write_mnist(tmp_path / "EMNIST", "emnist-letters-test", 20800)
    write_idx(tmp_path / "QMNIST/raw/qmnist-test-images-idx3-ubyte", (60000, 28, 28))
    write_idx(tmp_path / "QMNIST/raw/qmnist-test-labels-idx2-int", (60000, 8), np.int32)
    (tmp_path / "usps.t.bz2").write_bytes(
        pytest.importorskip("bz2").compress((b"1" + b" 0:0" * 256 + b"\n") * 2007)
    )
    agrees("""
        letters = datasets.EMNIST(".", "letters", train=False)
        reveal_type(letters.data)
        reveal_type(torch.zeros(len(letters.classes)))
        extended = datasets.QMNIST(".", "test10k", compat=False, transform=T.ToTensor())
        reveal_type(extended.targets)
        reveal_type(extended[0][1])
        postal = datasets.USPS(".", False, T.ToTensor())
        reveal_type(postal.data)
        reveal_type(postal[0][0])
    """)


def test_cifar(agrees, tmp_path):
    for folder, batch, meta, prefix, count in (
        ("cifar-10-batches-py", "test_batch", "batches.meta", "", 10),
        ("cifar-100-python", "test", "meta", "fine_", 100),
    ):
        entry = {"data": zeros(10000, 3072), f"{prefix}labels": [0] * 10000}
        write_pickle(tmp_path / folder / batch, entry)
        write_pickle(tmp_path / folder / meta, {f"{prefix}label_names": ["name"] * count})
    agrees("""
        steps = [T.RandomCrop(32, padding=4), T.RandomHorizontalFlip(), T.ToTensor()]
        ten = datasets.CIFAR10(".", train=False, transform=T.Compose(steps))
        reveal_type(ten.data)
        reveal_type(np.array(ten.targets))
        reveal_type(next(iter(DataLoader(ten, 4)))[0])
        reveal_type(next(iter(DataLoader(ten + ten, 4)))[1])
        class Pairs(datasets.CIFAR100):
            def __getitem__(self, index):
                image = Image.fromarray(self.data[index])
                return self.transform(image), self.transform(image), self.targets[index]
        pairs = Pairs(".", False, T.Compose([T.RandomResizedCrop(24), T.ToTensor()]))
        reveal_type(torch.zeros(len(pairs), len(pairs.classes)))
        reveal_type(next(iter(DataLoader(pairs, 4)))[1])
    """)


def test_data_sets_with_their_channels_first(agrees, tmp_path, monkeypatch):
    table = {"X": zeros(32, 32, 3, 26032), "y": zeros(26032, 1)}
    monkeypatch.setattr("scipy.io.loadmat", lambda path: table)
    folder = tmp_path / "stl10_binary"
    folder.mkdir()
    (folder / "class_names.txt").write_text("name\n" * 10)
    for name in ("test_X.bin", "test_y.bin"):
        (folder / name).touch()
    monkeypatch.setattr(
        np, "fromfile", lambda file, dtype: zeros(8000 * (3 * 96 * 96 if "_X" in file.name else 1))
    )
    agrees("""
        houses = datasets.SVHN(".", split="test", transform=T.ToTensor())
        reveal_type(houses.data)
        reveal_type(houses.labels)
        reveal_type(houses[0][0])
        stl = datasets.STL10(".", "test", transform=T.ToTensor())
        reveal_type(stl.data)
        reveal_type(stl.labels)  # R: Array[Any, 8000]
        reveal_type(next(iter(DataLoader(stl, 2)))[0])
    """)


def test_celeba(agrees, tmp_path):
    write_image(tmp_path / "celeba/img_align_celeba/1.jpg", "RGB", (178, 218))
    for name, width, has_header in (
        ("list_eval_partition", 1, False),
        ("identity_CelebA", 1, False),
        ("list_bbox_celeba", 4, True),
        ("list_landmarks_align_celeba", 10, True),
        ("list_attr_celeba", 40, True),
    ):
        header = "2\nnames\n" * has_header
        (tmp_path / f"celeba/{name}.txt").write_text(header + f"1.jpg{' 0' * width}\n" * 2)
    agrees("""
        image, attributes = datasets.CelebA(".", transform=T.ToTensor())[0]
        reveal_type(image)
        reveal_type(attributes)
        kinds = ["identity", "bbox", "landmarks"]
        image, (who, box, marks) = datasets.CelebA(".", "train", kinds, T.Resize(64))[0]
        reveal_type(np.array(image))
        reveal_type(who)
        reveal_type(box)
        reveal_type(marks)
    """)


def test_folders(agrees, tmp_path):
    write_image(tmp_path / "pets/cat/1.png", "L", (30, 20))
    write_image(tmp_path / "pets/dog/1.png", "RGB", (20, 40))
    write_image(tmp_path / "omniglot-py/images_background/a/b/1.png", "1", (105, 105))
    agrees("""
        steps = T.Compose([T.Resize(16), T.CenterCrop(12), T.ToTensor()])
        pets = datasets.ImageFolder("pets", steps)
        for images, labels in DataLoader(pets, 2, drop_last=True):
            reveal_type(images)
            reveal_type(labels)
        reveal_type(torch.zeros(len(pets.classes)))  # R: Tensor[float32, Any]
        pets = datasets.ImageFolder("pets", T.Compose([T.Resize(16), T.ToTensor()]))
        reveal_type(pets[0][0])  # R: Tensor[float32, 3, Any, Any]
        own = datasets.DatasetFolder("pets", lambda path: torch.zeros(5), (".png",))
        reveal_type(own[0][0])
        reveal_type(datasets.Omniglot(".", transform=T.ToTensor())[0][0])
        fake = datasets.FakeData(10, (1, 6, 7), transform=T.ToTensor())
        reveal_type(list(DataLoader(fake, 4))[-1][0])
        reveal_type(list(DataLoader(fake, 4))[0][1])
    """)


def test_what_is_not_known_gives_no_error():
    assert_marks(
        IMPORTS
        + dedent("""
        import torch, elsewhere
        class Larger(datasets.MNIST):
            resources = [("images.gz", None)]
        reveal_type(Larger(".").data)  # R: Any
        def load(train, split, transform):
            reveal_type(datasets.MNIST(".", train).data)  # R: Tensor[uint8, Any, 28, 28]
            reveal_type(datasets.EMNIST(".", split).data)  # R: Tensor[uint8, Any, 28, 28]
            reveal_type(datasets.CIFAR10(".", transform=transform)[0][0])  # R: Any
        changed = datasets.MNIST(".", transform=T.ToTensor())
        elsewhere.change(changed)
        reveal_type(changed[0][0])  # R: Any
        steps = T.Compose([T.Resize((8, 9)), T.ToTensor()])
        reveal_type(datasets.ImageNet(".", transform=steps)[0][0])  # R: Tensor[float32, 3, 8, 9]
        reveal_type(datasets.LSUN(".", transform=steps)[0][0])  # R: Tensor[float32, 3, 8, 9]
        reveal_type(datasets.Food101(".", transform=steps)[0][0])  # R: Tensor[float32, 3, 8, 9]
        """)
    )
