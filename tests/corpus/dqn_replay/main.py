"""Deep Q-learning on a random walk."""

import copy

import numpy as np
import torch
import torch.nn as nn
import torch.nn.functional as F
from replay import Replay


class Agent:
    def __init__(self, obs, actions):
        self.q = nn.Sequential(nn.Linear(obs, 12), nn.ReLU(), nn.Linear(12, actions))
        self.target = copy.deepcopy(self.q)
        self.opt = torch.optim.RMSprop(self.q.parameters())

    def act(self, state):
        return self.q(torch.from_numpy(state).float().unsqueeze(0)).argmax(1).item()

    def learn(self, batch):
        q = self.q(batch["s"]).gather(1, batch["a"].unsqueeze(1)).squeeze(1)
        target = batch["r"] + 0.9 * self.target(batch["s2"]).max(1)[0].detach()
        self.opt.zero_grad()
        F.smooth_l1_loss(q, target).backward()
        self.opt.step()


torch.manual_seed(0)
np.random.seed(0)
agent, replay, state = Agent(4, 3), Replay(16, 4), np.zeros(4)
for step in range(12):
    action = agent.act(state)
    following = state + np.random.randn(4)
    replay.add(state, action, -np.abs(following).sum(), following)
    state = following
    if step > 8:
        agent.learn(replay.sample(6))
