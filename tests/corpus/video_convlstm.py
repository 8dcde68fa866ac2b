"""Next-frame prediction with a convolutional LSTM, with typed signatures."""

import torch
import torch.nn as nn
import torch.nn.functional as F
from jaxtyping import Float


class Cell(nn.Module):
    def __init__(self, cin: int, hidden: int, kernel: tuple[int, int] = (3, 3)) -> None:
        super().__init__()
        self.hidden = hidden
        self.gates = nn.Conv2d(
            cin + hidden, 4 * hidden, kernel, padding=tuple(k // 2 for k in kernel)
        )

    def forward(self, x: torch.Tensor, state: tuple | None = None) -> tuple:
        if state is None:
            state = (x.new_zeros(x.shape[0], self.hidden, *x.shape[2:]),) * 2
        h, c = state
        i, f, o, g = torch.split(self.gates(torch.cat([x, h], dim=1)), self.hidden, dim=1)
        c = f.sigmoid() * c + i.sigmoid() * g.tanh()
        return o.sigmoid() * c.tanh(), c


Video = Float[torch.Tensor, "batch time channels height width"]


class Predictor(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.cell = Cell(3, 5)
        self.out = nn.Conv3d(5, 3, (1, 3, 3), padding=(0, 1, 1))

    def forward(self, video: Video) -> Video:
        state, frames = None, []
        for frame in video.unbind(1):
            state = self.cell(frame, state)
            frames.append(state[0])
        return self.out(torch.stack(frames, dim=2)).transpose(1, 2)


torch.manual_seed(0)
clip = torch.rand(2, 7, 3, 8, 10)
F.l1_loss(Predictor()(clip[:, :-1]), clip[:, 1:]).backward()
