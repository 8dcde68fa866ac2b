"""Spectrogram, convolution and LSTM under a CTC loss."""

import math

import torch
import torch.nn as nn
import torch.nn.functional as F


class Recogniser(nn.Module):
    def __init__(self, n_fft=32, mels=10, letters=9):
        super().__init__()
        self.n_fft = n_fft
        self.register_buffer("window", torch.hann_window(n_fft))
        self.register_buffer("bank", torch.rand(mels, n_fft // 2 + 1))
        self.conv = nn.Conv1d(mels, 12, 5, stride=2, padding=2)
        self.rnn = nn.LSTM(12, 7, num_layers=2, batch_first=True, bidirectional=True)
        self.fc = nn.Linear(14, letters)

    def forward(self, wave):
        spec = torch.stft(wave, self.n_fft, 8, window=self.window, return_complex=True)
        mel = torch.log1p(self.bank @ spec.abs())
        mel = mel - mel.mean(-1, keepdim=True)
        x, _ = self.rnn(F.gelu(self.conv(mel)).transpose(1, 2))
        return self.fc(x).log_softmax(-1)


torch.manual_seed(0)
time = torch.linspace(0, 1, 200)
waves = torch.stack([torch.sin(2 * math.pi * hz * time) for hz in (5.0, 9.0, 20.0)])
logp = Recogniser()(waves).transpose(0, 1)
text = torch.randint(1, 9, (3, 4))
loss = nn.CTCLoss()(logp, text, torch.full((3,), logp.size(0)), torch.full((3,), 4))
loss.backward()
