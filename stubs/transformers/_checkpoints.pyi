"""What is loaded from a checkpoint, which is never read: its ranks, with widths that are named."""

from typing import Any

import torch
from _helpers import certainly, is_known, surely, unknown
from transformers._natives import made_by, saved_size, some_size, stand_in
from transformers.configuration_utils import PreTrainedConfig
from transformers.generation.utils import GenerationMixin
from transformers.modeling_utils import PreTrainedModel

# Architectures whose states have a row of `hidden_size` for each token, by their classes' prefix.
_POOLED = ("Albert", "Bert", "Camembert", "MPNet", "Roberta", "XLMRoberta")
_ENCODERS = (*_POOLED, "Deberta", "DebertaV2", "DistilBert", "Electra", "Longformer", "ModernBert")
_DECODERS = (
    *("Bloom", "Falcon", "Gemma", "Gemma2", "GPT2", "GPTJ", "GPTNeo", "GPTNeoX", "Llama"),
    *("Mistral", "Mixtral", "OpenAIGPT", "Phi", "Phi3", "Qwen2", "Qwen3"),
)
_TRANSLATORS = ("Bart", "Marian", "MBart", "MT5", "Pegasus", "T5")
_TEXT = (*_ENCODERS, *_DECODERS, *_TRANSLATORS, "CLIPText", "T5Encoder", "XLNet")
_WHOLE = ("SequenceClassification", "ImageClassification", "AudioClassification")
_WORDS = ("CausalLM", "MaskedLM", "Seq2SeqLM")
_HEADS = ("classifier", "cls", "lm_head", "score", "vocab_projector", "get_output_embeddings")
# With any other argument, the model may read images or sound, or give only some positions.
_PLAIN_ARGUMENTS = (
    *("token_type_ids", "position_ids", "head_mask", "use_cache", "past_key_values", "cache"),
    *("output_attentions", "output_hidden_states", "decoder_attention_mask"),
    *("start_positions", "end_positions", "global_attention_mask"),
)

class SavedConfig(PreTrainedConfig):
    attribute_map = dict.fromkeys(("n_embd", "d_model", "dim"), "hidden_size")

    def __init__(self, *args: object, **options: Any) -> None:
        stand_in(self)
        for name in ("hidden_size", "vocab_size", "num_labels"):
            setattr(self, name, saved_size(f"config.{name}"))
        self.model_type = self.problem_type = self.is_encoder_decoder = unknown()
        self.output_hidden_states = self.output_attentions = unknown()
        self.update(options)
    def __new__(cls, *args: object, return_unused_kwargs: Any = False, **options: object) -> Any:
        return unknown() if surely(return_unused_kwargs is True) else object.__new__(cls)
    def __getattr__(self, name: str) -> Any:
        return getattr(self, self.attribute_map[name]) if name in self.attribute_map else unknown()

def config_for(options: Any) -> Any:
    """The config that `from_pretrained` uses. Its keywords change a copy of one that is given."""
    config = options.get("config")
    if not certainly(config, PreTrainedConfig):
        return SavedConfig(**options)
    changes = [name for name in options if name in ("id2label", "num_labels", "vocab_size")]
    return SavedConfig(**options) if changes or "hidden_size" in options else config

def model_for(name: str, config: Any, options: Any) -> Any:
    """What stands for the library's class `name`, with weights that are not known."""
    family, _, task = name.partition("For")
    if name.endswith("LMHeadModel"):
        family, task = name.removesuffix("LMHeadModel"), "CausalLM"
    family = family.removesuffix("Model")
    if task == "ConditionalGeneration" and family in _TRANSLATORS:
        task = "Seq2SeqLM"
    is_usual = task in (*_WHOLE, *_WORDS, "TokenClassification", "QuestionAnswering")
    if not (is_usual or task == "MultipleChoice" or (not task and family in ("Auto", *_TEXT))):
        return unknown()
    if surely(options.get("trust_remote_code") or options.get("output_loading_info")):
        return unknown()
    model = LoadedModel(family, task, config)
    if not surely(options.get("add_pooling_layer", True)):
        model.pooler = None
    return model

def _floats(*sizes: Any) -> Any:
    # The checkpoint decides the precision.
    return made_by("the pretrained model", torch.empty(sizes, dtype=unknown()))

def _sizes(tensor: Any, rank: int) -> Any:
    """Its batch and its length, or None if it is seen to have another rank."""
    if certainly(tensor, torch.Tensor) and is_known(tensor.ndim):
        return tuple(tensor.shape[:2]) if tensor.ndim == rank else None
    return some_size(), some_size()

class LoadedOutput:
    """`_first` are the items that it is sure to start with."""

    _is_a = ("builtins.dict", "collections.OrderedDict")

    def __init__(self, first: Any, others: Any) -> None:
        self._first, self._named = tuple(first.values()), {**first, **others}
    def __getattr__(self, name: str) -> Any:
        return self._named[name] if name in self._named else unknown()
    def __getitem__(self, key: Any) -> Any:
        if certainly(key, str) and is_known(key):
            return self.__getattr__(key)
        return self.to_tuple()[key]
    def __iter__(self) -> Any: ...
    def to_tuple(self) -> Any:
        return (*self._first, *unknown())

class LoadedModel(PreTrainedModel, GenerationMixin):
    def __init__(self, family: str, task: str, config: Any) -> None:
        stand_in(self)
        self.config, self._family, self._task = config, family, task
        self._hidden = self._pooled = getattr(config, "hidden_size", unknown())
        self._width = getattr(config, "vocab_size" if task in _WORDS else "num_labels", unknown())
        self._is_as_loaded = True
    def __setattr__(self, name: Any, value: Any) -> None:
        if not is_known(name) or name in _HEADS or certainly(value, torch.nn.Module):
            object.__setattr__(self, "_is_as_loaded", False)
        object.__setattr__(self, name, value)
    def __getattr__(self, name: str) -> Any:
        if name in _HEADS:
            # Whoever has the head may replace a part of it.
            self._width = unknown()
        elif name == "pooler":
            self._pooled = unknown()
        return unknown()
    def resize_token_embeddings(self, new_num_tokens: Any = None, *args: Any, **kwargs: Any) -> Any:
        if new_num_tokens is not None:
            self.config.vocab_size = unknown() if args or kwargs else new_num_tokens
            if self._task in _WORDS:
                self._width = self.config.vocab_size
        return unknown()
    def set_output_embeddings(self, new_embeddings: object) -> None:
        self._width = unknown()
    def set_input_embeddings(self, value: object) -> None: ...
    def forward(
        self,
        input_ids: Any = None,
        attention_mask: Any = None,
        *args: Any,
        inputs_embeds: Any = None,
        decoder_input_ids: Any = None,
        labels: Any = None,
        return_dict: Any = None,
        **others: Any,
    ) -> Any:
        if not surely(self._is_as_loaded):
            return unknown()
        needs_rows = self._family in _ENCODERS and self._task != "MultipleChoice"
        if needs_rows and certainly(input_ids, torch.Tensor) and is_known(rank := input_ids.ndim):
            assert rank == 2, f"expects input_ids of a batch and a length, got {rank} axes"
        if len(args) > 1 or (args and self._family in _TRANSLATORS):
            labels = decoder_input_ids = unknown()
        is_plain = len(args) < 2 and surely(all(name in _PLAIN_ARGUMENTS for name in others))
        if self._task in _WHOLE:
            given = others.get("pixel_values") if surely(input_ids is None) else input_ids
            is_batch = certainly(given, torch.Tensor) and surely(given.ndim > 1)
            named = {"logits": _floats(len(given) if is_batch else some_size(), self._width)}
        else:
            sizes = self._positions(input_ids, inputs_embeds, decoder_input_ids, labels, is_plain)
            if sizes is None:
                return unknown()
            named = self._for_each_token(sizes, labels)
        spans = others.get("start_positions")
        if surely(labels is None and spans is None) or not self._task:
            first = named
        elif certainly(spans if labels is None else labels, torch.Tensor):
            first = {"loss": _floats(), **named}
        else:
            first, named = {}, {"loss": _floats(), **named}
        if not self._task:
            rows = sizes[0]
            states = tuple([_floats(*sizes, self._hidden) for _ in range(some_size() + 1)])
            named = {"pooler_output": _floats(rows, self._pooled), "hidden_states": states}
            if self._family in _POOLED and "pooler" not in vars(self):
                first = {**first, "pooler_output": named["pooler_output"]}
        output = LoadedOutput(first, named)
        return output.to_tuple() if surely(return_dict is False) else output
    def _positions(self, ids: Any, embeds: Any, targets: Any, labels: Any, is_plain: Any) -> Any:
        """The batch and the length of what it gives, or None if that may have another rank."""
        if self._family == "Auto" and not self._task:
            # Only the input tells a model of text from one of images.
            is_text = certainly(ids, torch.Tensor) and surely(ids.dtype == torch.int64)
            if not (is_text and is_plain):
                return None
        if self._task == "MultipleChoice":
            return _sizes(ids, 3)
        if not is_plain:
            return None if _sizes(ids, 2) is None else _sizes(None, 2)
        if self._task == "Seq2SeqLM" or not surely(targets is None):
            return _sizes(labels if surely(targets is None) else targets, 2)
        return _sizes(embeds, 3) if surely(ids is None) else _sizes(ids, 2)
    def _for_each_token(self, sizes: Any, labels: Any) -> Any:
        if not self._task:
            return {"last_hidden_state": _floats(*sizes, self._hidden)}
        if self._task == "MultipleChoice":
            return {"logits": _floats(*sizes)}
        if self._task == "QuestionAnswering":
            return {"start_logits": _floats(*sizes), "end_logits": _floats(*sizes)}
        if certainly(labels, torch.Tensor) and is_known((sizes, labels.numel())):
            count = sizes[0] * sizes[1]
            assert labels.numel() == count, (
                f"expects a label for each of {count} tokens, got {labels.numel()}"
            )
        return {"logits": _floats(*sizes, self._width)}
