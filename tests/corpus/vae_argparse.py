"""A conditional VAE set up from the command line."""

import argparse

import torch
import torch.nn as nn
import torch.nn.functional as F


class VAE(nn.Module):
    def __init__(self, hidden, latent):
        super().__init__()
        self.enc = nn.Linear(64 + 10, hidden)
        self.stats = nn.Linear(hidden, 2 * latent)
        self.dec = nn.Sequential(nn.Linear(latent + 10, hidden), nn.ELU(), nn.Linear(hidden, 64))

    def forward(self, x, y):
        c = F.one_hot(y, 10).float()
        mu, logvar = self.stats(self.enc(torch.cat([x.view(-1, 64), c], 1)).relu()).chunk(2, -1)
        z = mu + torch.randn_like(mu) * (0.5 * logvar).exp()
        return self.dec(torch.cat([z, c], 1)).sigmoid(), mu, logvar


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--hidden", type=int, default=20)
    parser.add_argument("--latent", type=int, default=3)
    args = parser.parse_args()
    torch.manual_seed(0)
    model = VAE(args.hidden, args.latent)
    x, y = torch.rand(6, 1, 8, 8), torch.arange(6)
    recon, mu, logvar = model(x, y)
    kl = -0.5 * torch.sum(1 + logvar - mu.pow(2) - logvar.exp())
    (F.binary_cross_entropy(recon, x.flatten(1), reduction="sum") + kl).backward()


if __name__ == "__main__":
    main()
