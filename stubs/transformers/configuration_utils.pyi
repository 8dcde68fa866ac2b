"""The base of all configs. Since version 5 a subclass only declares its fields."""

from typing import Any, ClassVar

from _given import some_float
from _helpers import certainly, is_known, unknown
from transformers import _checkpoints
from transformers._natives import set_fields

# What the real class has besides, in one version or another. Models ask for others by `getattr`.
_INHERITED = (
    "add_cross_attention architectures bos_token_id cross_attention_hidden_size "
    "decoder_start_token_id default_theta dtype eos_token_id finetuning_task is_decoder label2id "
    "max_length name_or_path pad_token_id pruned_heads rope_scaling sep_token_id sub_configs "
    "tie_word_embeddings torch_dtype torchscript transformers_version"
)

class PreTrainedConfig:
    model_type: ClassVar[str] = ""
    attribute_map: ClassVar[Any] = {}
    sub_configs_defaults: ClassVar[Any] = None
    output_hidden_states: Any = False
    output_attentions: Any = False
    return_dict: Any = True
    chunk_size_feed_forward: Any = 0
    is_encoder_decoder: Any = False
    problem_type: Any = None
    # Every model has this one, and all of them give the same shapes.
    _attn_implementation: Any = "eager"

    def __init__(self, **kwargs: Any) -> None:
        self.__post_init__(**set_fields(self, kwargs))
    def __post_init__(self, **kwargs: Any) -> None:
        own = vars(self)
        names, count = kwargs.pop("id2label", None), kwargs.pop("num_labels", own.get("num_labels"))
        if names is None:
            self.num_labels = 2 if count is None else count
        else:
            self.id2label = names
        if "rope_parameters" in own:
            self.convert_rope_params_to_dict(**kwargs)
        for name, value in kwargs.items():
            setattr(self, name, value)
        for name in self.sub_configs_defaults or ():
            if not certainly(own.get(name), PreTrainedConfig):
                setattr(self, name, unknown())
        if "per_layer_config" in kwargs:
            unknown()(self)
    def convert_rope_params_to_dict(self, **kwargs: Any) -> Any:
        self.rope_parameters = kwargs.get("rope_scaling") or self.rope_parameters or {}
        share = kwargs.get("partial_rotary_factor", vars(self).get("partial_rotary_factor"))
        if share is not None:
            self.rope_parameters.setdefault("partial_rotary_factor", share)
        self.standardize_rope_params()
        return kwargs
    def standardize_rope_params(self) -> None:
        given = self.rope_parameters
        if not certainly(given, dict) or hasattr(self, "default_rope_type"):
            self.rope_parameters = unknown()
            return
        # There may be a dict for each kind of layer.
        for part in [part for part in given.values() if certainly(part, dict)] or [given]:
            part.setdefault("rope_type", part.get("type", "default"))
            part.setdefault("rope_theta", some_float())
            part.setdefault("original_max_position_embeddings", unknown())
    def __setattr__(self, name: Any, value: Any) -> None:
        if is_known(name):
            name = self.attribute_map.get(name, name)
            if name == "id2label" and value is not None:
                object.__setattr__(self, "num_labels", len(value))
            elif name == "num_labels":
                object.__setattr__(self, "id2label", unknown())
        object.__setattr__(self, name, value)
    def __getattr__(self, name: str) -> Any:
        if name in self.attribute_map:
            return getattr(self, self.attribute_map[name])
        if name.startswith("_") or name in _INHERITED.split():
            return unknown()
        raise AttributeError
    @property
    def use_return_dict(self) -> Any:
        return self.return_dict
    def get_text_config(self, *args: object, **options: object) -> Any:
        return unknown() if args or options or hasattr(self, "text_config") else self
    def update(self, config_dict: Any) -> None:
        for name, value in config_dict.items():
            setattr(self, name, value)
    def update_from_string(self, update_str: object) -> None:
        unknown()(self)
    @classmethod
    def from_pretrained(cls, *args: Any, **options: Any) -> Any:
        return _checkpoints.SavedConfig(*args, **options)
    from_json_file = from_pretrained
    def _inspects(self, *args: object, **options: object) -> Any: ...
    to_dict = to_diff_dict = to_json_string = to_json_file = _inspects
    save_pretrained = push_to_hub = validate_rope = _inspects

PretrainedConfig = PreTrainedConfig
