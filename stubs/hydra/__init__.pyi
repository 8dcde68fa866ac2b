"""Hydra, as its releases from 1.1 on compose. Only a default run has a configuration."""

from contextlib import nullcontext
from typing import Any

from _command_line import any_setting, is_followed, kept, words
from _markers import native
from omegaconf import OmegaConf

@native("hydra_configs.folder")
def _folder(config_path: Any) -> Any: ...
@native("hydra_configs.compose")
def _compose(folder: Any, config_name: Any, overrides: Any) -> Any: ...

class _Application:
    def __init__(self, folder: Any, name: Any, task: Any) -> None: ...
    def __call__(self, cfg_passthrough: Any = None) -> Any:
        if cfg_passthrough is not None:
            return self.task(cfg_passthrough)
        if is_followed():
            self.task(OmegaConf.create(_compose(self.folder, self.name, words(None))))

class main:
    def __init__(self, config_path: Any = ".", config_name: Any = None, version_base: Any = None):
        self.folder, self.name = _folder(config_path), config_name
    def __call__(self, task_function: Any) -> Any:
        return _Application(self.folder, self.name, task_function)

def initialize(config_path: Any = ".", *args: Any, **options: Any) -> Any:
    if is_followed():
        kept("hydra")["folder"] = _folder(config_path)
    return nullcontext()

def initialize_config_dir(config_dir: Any, *args: Any, **options: Any) -> Any:
    return initialize(config_dir)

def compose(config_name: Any = None, overrides: Any = (), **options: Any) -> Any:
    if not is_followed() or "folder" not in kept("hydra"):
        return any_setting()
    return OmegaConf.create(_compose(kept("hydra")["folder"], config_name, overrides))
