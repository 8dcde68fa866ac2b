"""Generating text."""

from typing import Any

import torch
from _helpers import is_known, unknown
from transformers._natives import made_by, some_size

class GenerationMixin:
    def generate(self, inputs: object = None, *args: object, **options: Any) -> Any:
        may_be_record = "return_dict_in_generate" in options or "generation_config" in options
        is_text = "_task" in vars(self) or type(self).__name__.endswith(("CausalLM", "LMHeadModel"))
        if args or not is_known((may_be_record, is_text)) or may_be_record or not is_text:
            return unknown()
        return made_by("generate", torch.empty((some_size(), some_size()), dtype=torch.int64))
