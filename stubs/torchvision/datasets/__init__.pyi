"""The data sets whose sizes are in their files. Others are followed in the installed source."""

from torchvision.datasets.celeba import CelebA
from torchvision.datasets.cifar import CIFAR10, CIFAR100
from torchvision.datasets.fakedata import FakeData
from torchvision.datasets.folder import DatasetFolder, ImageFolder
from torchvision.datasets.imagenet import ImageNet
from torchvision.datasets.lsun import LSUN, LSUNClass
from torchvision.datasets.mnist import EMNIST, KMNIST, MNIST, QMNIST, FashionMNIST
from torchvision.datasets.omniglot import Omniglot
from torchvision.datasets.stl10 import STL10
from torchvision.datasets.svhn import SVHN
from torchvision.datasets.usps import USPS
from torchvision.datasets.vision import VisionDataset
