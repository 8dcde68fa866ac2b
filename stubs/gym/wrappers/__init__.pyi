"""The wrappers that leave observations alone, and so are the same in every version."""

from gymnasium._wrappers import (
    AutoResetWrapper,
    ClipAction,
    HumanRendering,
    Monitor,
    NormalizeReward,
    OrderEnforcing,
    RecordEpisodeStatistics,
    RecordVideo,
    RescaleAction,
    TimeLimit,
    TransformReward,
)
