"""One PPO update for a Gaussian policy."""

import torch
import torch.nn as nn
from torch.distributions import Normal

T, ENVS, OBS, ACT = 6, 4, 5, 2


class Policy(nn.Module):
    def __init__(self):
        super().__init__()
        self.actor = nn.Sequential(nn.Linear(OBS, 8), nn.Tanh(), nn.Linear(8, ACT))
        self.critic = nn.Linear(OBS, 1)
        self.logstd = nn.Parameter(torch.zeros(1, ACT))

    def forward(self, x, action=None):
        mean = self.actor(x)
        dist = Normal(mean, self.logstd.expand_as(mean).exp())
        if action is None:
            action = dist.sample()
        return action, dist.log_prob(action).sum(1), self.critic(x).squeeze(-1)


torch.manual_seed(0)
policy = Policy()
obs, actions = torch.randn(T, ENVS, OBS), torch.zeros(T, ENVS, ACT)
logps, values = torch.zeros(T, ENVS), torch.zeros(T, ENVS)
with torch.no_grad():
    for t in range(T):
        actions[t], logps[t], values[t] = policy(obs[t])
adv = (torch.randn(T, ENVS) - values).flatten()
for idx in torch.randperm(T * ENVS).split(8):
    _, logp, value = policy(obs.reshape(-1, OBS)[idx], actions.reshape(-1, ACT)[idx])
    ratio = (logp - logps.view(-1)[idx]).exp()
    loss = -torch.min(ratio * adv[idx], ratio.clamp(0.8, 1.2) * adv[idx]).mean()
    (loss + value.pow(2).mean()).backward()
