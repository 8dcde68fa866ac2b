"""The states and attention weights that hooks collect on the way."""

from typing import Any

from _helpers import certainly, is_known, unknown
from transformers.utils.generic import ModelOutput, as_asked

def capture_outputs(func: Any = None, **options: object) -> Any:
    def capturing(self: Any, *args: Any, return_dict: Any = None, **kwargs: Any) -> Any:
        output = func(self, *args, **kwargs)
        if certainly(output, ModelOutput):
            for name in ("hidden_states", "attentions", "cross_attentions", "router_logits"):
                flag = f"output_{name.removeprefix('cross_')}"
                is_asked = kwargs.get(flag, vars(self.config).get(flag))
                if not is_known(is_asked) or is_asked:
                    output[name] = unknown()
        return as_asked(self, output, return_dict)

    return capture_outputs if func is None else capturing
