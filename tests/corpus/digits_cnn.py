"""A small CNN with the usual train and test loops."""

import torch
import torch.nn as nn
import torch.nn.functional as F
from torch.utils.data import DataLoader, TensorDataset


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv1 = nn.Conv2d(1, 4, 3, 1)
        self.conv2 = nn.Conv2d(4, 8, 3, 1)
        self.fc1 = nn.Linear(200, 16)
        self.fc2 = nn.Linear(16, 10)

    def forward(self, x):
        x = F.relu(self.conv1(x))
        x = F.max_pool2d(F.relu(self.conv2(x)), 2)
        x = F.relu(self.fc1(torch.flatten(x, 1)))
        return F.log_softmax(self.fc2(x), dim=1)


torch.manual_seed(0)
device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
loader = DataLoader(
    TensorDataset(torch.randn(20, 1, 14, 14), torch.randint(0, 10, (20,))),
    batch_size=8,
    shuffle=True,
)
model = Net().to(device)
opt = torch.optim.SGD(model.parameters(), lr=0.1)
for step, (data, target) in enumerate(loader):
    data, target = data.to(device), target.to(device)
    opt.zero_grad()
    loss = F.nll_loss(model(data), target)
    loss.backward()
    opt.step()
    print(step, loss.item())
correct = 0
with torch.no_grad():
    for data, target in loader:
        pred = model(data.to(device)).argmax(dim=1, keepdim=True).cpu()
        correct += pred.eq(target.view_as(pred)).sum().item()
print(correct / len(loader.dataset))
