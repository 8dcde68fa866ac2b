"""Greedy decoding with a key and value cache."""

import torch
from model import Config, Decoder


@torch.inference_mode()
def generate(model, tokens, steps):
    start = 0
    for _ in range(steps):
        logits = model(tokens[:, start:], start)
        start = tokens.shape[1]
        tokens = torch.cat([tokens, logits[:, -1].argmax(-1, keepdim=True)], dim=1)
    return tokens


if __name__ == "__main__":
    torch.manual_seed(0)
    print(generate(Decoder(Config(dim=24)).eval(), torch.randint(0, 17, (3, 5)), 3))
