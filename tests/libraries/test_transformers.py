"""transformers, against the real library. Every model is tiny, and built here."""

from textwrap import dedent

import pytest
from marks import check
from real_runs import agrees
from scripts import shown, write

# transformers imports torchvision, which needs help beside a torch that is built for the CPU.
pytest.importorskip("vision")
transformers = pytest.importorskip("transformers")

SETTING = """
import transformers as T

SMALL = dict(
    vocab_size=11, hidden_size=16, num_hidden_layers=2, num_attention_heads=4, intermediate_size=8
)
ids = torch.ones(2, 5, dtype=torch.long)
"""


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """A line that names the folders of a BERT with its tokenizer, and of a GPT-2."""
    bert, gpt = tmp_path_factory.mktemp("bert"), tmp_path_factory.mktemp("gpt")
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "a", "b"]
    transformers.BertTokenizer({word: n for n, word in enumerate(words)}).save_pretrained(bert)
    sizes = {"vocab_size": 11, "hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 4}
    config = transformers.BertConfig(**sizes, intermediate_size=8)
    transformers.BertModel(config).save_pretrained(bert)
    transformers.GPT2LMHeadModel(transformers.GPT2Config(**sizes)).save_pretrained(gpt)
    return f"BERT, GPT = {str(bert)!r}, {str(gpt)!r}\n"


def runs(body, saved=""):
    return agrees(SETTING + saved + dedent(body))


def test_gpt2():
    runs("""
        config = T.GPT2Config(n_embd=16, n_head=2, n_layer=2, vocab_size=11, n_positions=8)
        reveal_type(T.GPT2Model(config)(ids).last_hidden_state)
        model = T.GPT2LMHeadModel(config)
        out = model(ids, attention_mask=ids, labels=ids)
        reveal_type(out.logits)
        reveal_type(out.loss)
        reveal_type(out[1])
        reveal_type(model(ids, return_dict=False)[0])
        reveal_type(model(ids[:, :1], past_key_values=out.past_key_values)["logits"])
        reveal_type(model(ids, logits_to_keep=1).logits)
        reveal_type(model.generate(ids, max_length=6))  # R: Tensor[int64, Any, Any]
        model(inputs_embeds=torch.zeros(2, 5, 12))  # E: shape-mismatch
        model.resize_token_embeddings(13)
        nn.Linear(13, 2)(model(ids).logits)
    """)


def test_llama():
    runs("""
        config = T.LlamaConfig(**SMALL, num_key_value_heads=2)
        reveal_type(T.LlamaModel(config)(ids).last_hidden_state)
        model = T.LlamaForCausalLM(config)
        reveal_type(model(input_ids=ids, attention_mask=ids).logits)
        reveal_type(model(ids, labels=ids).loss)
        reveal_type(model.model.layers[0].self_attn.k_proj.weight)
        reveal_type(model(ids, output_hidden_states=True).hidden_states[0])  # R: Any
        nn.Linear(16, 2)(model(ids).logits)  # E: shape-mismatch
        scaled = T.LlamaConfig(**SMALL, rope_scaling={"type": "linear", "factor": 2.0})
        reveal_type(T.LlamaModel(scaled)(ids)[0])
        padded = T.LlamaConfig(**SMALL, pad_token_id=0, num_labels=3)
        reveal_type(T.LlamaForSequenceClassification(padded)(ids).logits)
    """)


def test_bert():
    runs("""
        encoder = T.BertModel(T.BertConfig(**SMALL))
        reveal_type(encoder(ids).pooler_output)
        states, pooled = encoder(ids, return_dict=False)
        reveal_type(states)
        nn.Linear(768, 2)(encoder(ids).last_hidden_state[:, 0])  # E: shape-mismatch
        reveal_type(T.BertForMaskedLM(T.BertConfig(**SMALL))(ids).logits)
        classifier = T.BertForSequenceClassification(T.BertConfig(**SMALL, num_labels=3))
        reveal_type(classifier(ids, labels=ids[:, 0]).logits)
        classifier(ids, labels=ids)  # E: shape-mismatch
    """)


def test_a_relative_shift_in_the_library_is_no_mistake():
    runs("""
        config = T.XLNetConfig(vocab_size=11, d_model=16, n_layer=1, n_head=2, d_inner=8)
        reveal_type(T.XLNetModel(config)(ids)[0])
    """)


def test_configs():
    runs("""
        config = T.GPT2Config(hidden_size=24, n_head=3, extra=7, id2label={0: "a", 1: "b", 2: "c"})
        reveal_type(torch.zeros(config.n_embd, config.num_attention_heads, config.extra))
        reveal_type(torch.zeros(config.num_labels, getattr(config, "absent", 4)))
        config.update({"hidden_size": 12, "num_labels": 5})
        reveal_type(torch.zeros(config.n_embd, config.num_labels))

        class Config(T.PretrainedConfig):
            def __init__(self, width=6, **kwargs):
                self.width = width
                super().__init__(**kwargs)

        class Model(T.PreTrainedModel):
            config_class = Config

            def __init__(self, config):
                super().__init__(config)
                self.head = nn.Linear(config.width, config.num_labels)
                self.post_init()

            def forward(self, x):
                return T.modeling_outputs.SequenceClassifierOutput(logits=self.head(x))

        reveal_type(Model(Config(4, num_labels=3))(torch.zeros(2, 4))[0])
        Model(Config())(torch.zeros(2, 4))  # E: shape-mismatch
    """)


def test_tokenizers(saved):
    runs(
        """
        tokenizer = T.AutoTokenizer.from_pretrained(BERT)
        fixed = dict(padding="max_length", truncation=True, max_length=12)
        batch = tokenizer(["a b", "a", "b"], return_tensors="pt", **fixed).to("cpu")
        reveal_type(batch["input_ids"])
        reveal_type(batch.attention_mask)
        reveal_type({k: v.squeeze(0) for k, v in batch.items()}["attention_mask"])
        reveal_type(tokenizer("a", "b", return_tensors="np", **fixed)["input_ids"])
        reveal_type(torch.tensor(tokenizer("a", **fixed)["input_ids"]))
        reveal_type(torch.tensor(tokenizer(["a", "b"], **fixed)["attention_mask"]))
        reveal_type(tokenizer.encode("a b", return_tensors="pt"))  # R: Tensor[int64, 1, Any]
        free = tokenizer(["a b", "a"], padding=True, return_tensors="pt")
        reveal_type(free.input_ids)  # R: Tensor[int64, 2, Any]
        torch.cat([free.input_ids, free.attention_mask[:, 1:]])  # E: shape-mismatch
        words = tokenizer(["a", "b"], is_split_into_words=True, return_tensors="pt", **fixed)
        reveal_type(words.input_ids)  # R: Tensor[int64, Any, 12]
        reveal_type(T.BertModel(T.BertConfig(**SMALL))(**batch).last_hidden_state)
        """,
        saved,
    )


def test_checkpoints(saved):
    runs(
        """
        tokenizer = T.BertTokenizer.from_pretrained(BERT)
        batch = tokenizer(["a b", "a"], padding=True, return_tensors="pt")
        model = T.AutoModel.from_pretrained(BERT).eval().to("cpu")
        reveal_type(model(ids).last_hidden_state)  # R: Tensor[Any, 2, 5, config.hidden_size]
        reveal_type(model(**batch)[0])  # R: Tensor[Any, 2, Any, config.hidden_size]
        width = model.config.hidden_size
        reveal_type(nn.Linear(width, 3)(model(**batch).pooler_output))
        nn.Linear(2 * width, 3)(model(ids).pooler_output)  # E: shape-mismatch
        F.cross_entropy(nn.Linear(width, 3)(model(ids)[0]), ids[:, 0])  # E: shape-mismatch

        bert = T.BertModel.from_pretrained(BERT)
        _, pooled = bert(ids, ids, return_dict=False)
        reveal_type(pooled)  # R: Tensor[Any, 2, config.hidden_size]
        bert(ids[:, None])  # E: shape-mismatch

        three = T.AutoModelForSequenceClassification.from_pretrained(BERT, num_labels=3)
        reveal_type(three(**batch).logits)  # R: Tensor[Any, 2, 3]
        reveal_type(three(ids, labels=ids[:, 0])[0])  # R: Tensor[Any]
        three.classifier = nn.Linear(16, 7)
        reveal_type(three(ids).logits)  # R: Any
        config = T.AutoConfig.from_pretrained(BERT, num_labels=4)
        tagger = T.BertForTokenClassification.from_pretrained(BERT, config=config)
        reveal_type(tagger(ids).logits)  # R: Tensor[Any, 2, 5, 4]
        tagger(ids, labels=ids[:, 0])  # E: shape-mismatch
        spans = T.AutoModelForQuestionAnswering.from_pretrained(BERT)(ids)
        reveal_type(spans.end_logits)  # R: Tensor[Any, 2, 5]
        chooser = T.AutoModelForMultipleChoice.from_pretrained(BERT)
        reveal_type(chooser(ids[None]).logits)  # R: Tensor[Any, 1, 2]

        writer = T.AutoModelForCausalLM.from_pretrained(GPT)
        reveal_type(writer(ids).logits)  # R: Tensor[Any, 2, 5, config.vocab_size]
        reveal_type(writer(ids, logits_to_keep=1)[0])  # R: Tensor[Any, Any, Any, config.vocab_size]
        writer.resize_token_embeddings(13)
        reveal_type(writer(ids).logits)  # R: Tensor[Any, 2, 5, 13]

        class Tagger(T.BertPreTrainedModel):
            def __init__(self, config):
                super().__init__(config)
                self.bert = T.BertModel(config)
                self.head = nn.Linear(config.hidden_size, config.num_labels)
                self.post_init()

            def forward(self, ids):
                return self.head(self.bert(ids)[0])

        reveal_type(Tagger.from_pretrained(BERT, num_labels=6)(ids))  # R: Tensor[Inexact, 2, 5, 6]
        """,
        saved,
    )


def test_what_may_be_another_kind_of_model_is_unknown():
    check("""
        import elsewhere
        from transformers import AutoModel, AutoTokenizer, BertModel, CLIPModel

        ids = torch.ones(2, 5, dtype=torch.long)
        reveal_type(AutoModel.from_pretrained("a")(torch.zeros(2, 3, 8, 8))[0])  # R: Any
        reveal_type(AutoModel.from_pretrained("a")(**elsewhere.batch)[0])  # R: Any
        reveal_type(AutoModel.from_pretrained("a", trust_remote_code=True)(ids)[0])  # R: Any
        reveal_type(BertModel.from_pretrained("a", add_pooling_layer=False)(ids)[1])  # R: Any
        parts = list(BertModel.from_pretrained("a").children())
        reveal_type(nn.Sequential(*parts[:-1])(ids))  # R: Any
        reveal_type(CLIPModel.from_pretrained("a")(ids)[0])  # R: Any
        reveal_type(AutoTokenizer.from_pretrained("a")(elsewhere.text)["input_ids"])  # R: Any
    """)


def test_a_text_may_have_no_tokens(saved):
    runs(
        """
        tokenizer = T.AutoTokenizer.from_pretrained(BERT)
        none = tokenizer(" ", add_special_tokens=False, return_tensors="pt").input_ids
        none[:, :1] @ torch.ones(0, dtype=none.dtype)
        torch.ones(2 if tokenizer.encode("", add_special_tokens=False) else 3) @ torch.ones(3)
        reveal_type(tokenizer("a", return_tensors="pt").input_ids[:, :1])
        """,
        saved,
    )


def test_a_pooler_that_is_changed_has_a_width_of_its_own(tmp_path):
    program = """
        import torch
        from transformers import BertModel
        model = BertModel.from_pretrained("saved")
        model.pooler.dense = torch.nn.Linear(8, 3)
        output = model(torch.ones(2, 5, dtype=torch.long))
        output.pooler_output @ torch.ones(3)
        output.last_hidden_state @ torch.ones(8)
    """
    write(tmp_path, {"train.py": program})
    assert shown(tmp_path) == []
