"""Tokenizers of text, and the batches that they give."""

from typing import Any

import numpy
import torch
from _helpers import certainly, is_among, is_known, surely, unknown
from transformers._natives import Rest, is_theirs, made_by, saved_size, some_size

def _is_one_text(text: Any, is_split: Any) -> Any:
    """None where it may be one or several."""
    if certainly(text, str):
        return True
    if certainly(text, (list, tuple)) and is_among(is_split, False):
        return False
    return None

def _has_words(text: Any) -> Any:
    """Any other text may have no tokens, as not every tokenizer adds special ones."""
    if certainly(text, (list, tuple)):
        return surely(any(_has_words(one) for one in text))
    return certainly(text, str) and is_known(text) and surely(text.strip() != "")

def _filled(rows: Any, length: Any, kind: Any, is_one: Any, is_even: Any) -> Any:
    if is_among(kind, "pt"):
        return made_by("the tokenizer", torch.empty((rows, length), dtype=torch.int64))
    if is_among(kind, "np") and (is_one or is_even):
        return made_by("the tokenizer", numpy.empty((rows, length), dtype=numpy.int64))
    if not is_among(kind, None) or is_one is None or not (is_one or is_even):
        return unknown()
    row = [some_size() for _ in range(length)]
    return row if is_one else [list(row) for _ in range(rows)]

class BatchEncoding(dict):
    """Only some models have token types. They are listed, but never counted or vouched for."""

    # It is a `UserDict`.
    _is_a = None

    def __init__(self, data: Any = None, *args: object, **options: Any) -> None:
        if data is not None:
            self.update(unknown() if args or "tensor_type" in options else data)
    def __getattr__(self, name: str) -> Any:
        if name == "data":
            return self._held
        return self[name]
    def __getitem__(self, key: Any) -> Any:
        return self._held[key] if is_known(key) and key in self._held else unknown()
    def __contains__(self, key: Any) -> Any:
        return key in self._held if is_among(key, "input_ids", "labels") else bool(unknown())
    def __len__(self) -> int: ...
    def values(self) -> Any: ...
    def to(self, device: object, **options: object) -> Any:
        return self
    def convert_to_tensors(self, *args: object, **options: object) -> Any:
        return unknown()(self)

class PreTrainedTokenizerBase(Rest):
    def __init__(self, *args: object, **options: object) -> None:
        self.vocab_size = saved_size("tokenizer.vocab_size")
        self._size = saved_size("len(tokenizer)")
    @classmethod
    def from_pretrained(cls, *args: object, **options: object) -> Any:
        return PreTrainedTokenizerBase() if is_theirs(cls) else unknown()
    def __call__(
        self,
        text: Any = None,
        text_pair: Any = None,
        *args: object,
        padding: Any = False,
        truncation: Any = None,
        max_length: Any = None,
        is_split_into_words: Any = False,
        pad_to_multiple_of: Any = None,
        return_tensors: Any = None,
        return_attention_mask: Any = None,
        return_token_type_ids: Any = None,
        return_overflowing_tokens: Any = False,
        **options: Any,
    ) -> Any:
        if args or is_among(text, None) or not is_among("boxes" in options, False):
            return unknown()
        is_one = _is_one_text(text, is_split_into_words)
        if not is_among(return_overflowing_tokens, False):
            is_one = None
        rows = 1 if is_one else some_size() if is_one is None else len(text)
        length = some_size() + 1 if _has_words(text) else some_size()
        is_even = is_among(padding, True, "longest", "max_length")
        is_cut = is_among(truncation, True, "longest_first", "only_first", "only_second")
        is_padded = is_among((padding, pad_to_multiple_of), ("max_length", None))
        if is_padded and is_among(max_length is None, False):
            # Unless it is cut, a longer text stays as it is.
            length = max_length if is_cut else max_length + some_size()
        form = rows, length, return_tensors, is_one, is_even
        batch = BatchEncoding()
        batch["input_ids"] = _filled(*form)
        if not is_among(return_token_type_ids, False):
            batch["token_type_ids"] = _filled(*form)
        if not is_among(return_attention_mask, False):
            batch["attention_mask"] = _filled(*form)
        for name, key in _EXTRAS:
            if name in options:
                batch[key] = unknown()
        if not is_among(return_overflowing_tokens, False):
            batch["overflow_to_sample_mapping"] = unknown()
        return batch
    def encode_plus(self, text: Any, *args: Any, **options: Any) -> Any:
        # A list is the tokens of one text.
        one = text if certainly(text, str) else ""
        return PreTrainedTokenizerBase.__call__(self, one, *args, **options)
    def batch_encode_plus(self, batch_text_or_text_pairs: Any, **options: Any) -> Any:
        return PreTrainedTokenizerBase.__call__(self, batch_text_or_text_pairs, **options)
    def encode(self, text: Any, *args: Any, **options: Any) -> Any:
        if certainly(text, (list, tuple)):
            return unknown()
        return PreTrainedTokenizerBase.encode_plus(self, text, *args, **options)["input_ids"]
    def __len__(self) -> Any:
        return self._size
    def add_tokens(self, *args: object, **options: object) -> Any:
        self._size = saved_size("len(tokenizer)")
        return some_size()
    add_special_tokens = add_tokens
    def _inspects(self, *args: object, **options: object) -> Any: ...
    decode = batch_decode = tokenize = pad = apply_chat_template = save_pretrained = _inspects
    convert_ids_to_tokens = convert_tokens_to_ids = get_vocab = _inspects

_EXTRAS = (
    ("return_offsets_mapping", "offset_mapping"),
    ("return_special_tokens_mask", "special_tokens_mask"),
    ("return_length", "length"),
    ("text_target", "labels"),
)
