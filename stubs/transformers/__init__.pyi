"""The names that load from a checkpoint. Models and their configs come from the source."""

from transformers._auto import *
from transformers._tokenizers import BatchEncoding, PreTrainedTokenizerBase
from transformers.configuration_utils import PreTrainedConfig, PretrainedConfig
from transformers.modeling_utils import PreTrainedModel

def set_seed(seed: object, deterministic: object = False) -> None: ...

# Tokenizers that also take boxes, tables or entities give other shapes, and are left out.
AutoTokenizer = PreTrainedTokenizer = PreTrainedTokenizerFast = PreTrainedTokenizerBase
AlbertTokenizer = AlbertTokenizerFast = PreTrainedTokenizerBase
BartTokenizer = BartTokenizerFast = PreTrainedTokenizerBase
BertTokenizer = BertTokenizerFast = PreTrainedTokenizerBase
BigBirdTokenizer = BigBirdTokenizerFast = PreTrainedTokenizerBase
BloomTokenizer = BloomTokenizerFast = PreTrainedTokenizerBase
CamembertTokenizer = CamembertTokenizerFast = PreTrainedTokenizerBase
CLIPTokenizer = CLIPTokenizerFast = PreTrainedTokenizerBase
CodeGenTokenizer = CodeGenTokenizerFast = PreTrainedTokenizerBase
DebertaTokenizer = DebertaTokenizerFast = PreTrainedTokenizerBase
DebertaV2Tokenizer = DebertaV2TokenizerFast = PreTrainedTokenizerBase
DistilBertTokenizer = DistilBertTokenizerFast = PreTrainedTokenizerBase
ElectraTokenizer = ElectraTokenizerFast = PreTrainedTokenizerBase
GemmaTokenizer = GemmaTokenizerFast = PreTrainedTokenizerBase
GPT2Tokenizer = GPT2TokenizerFast = PreTrainedTokenizerBase
GPTNeoXTokenizer = GPTNeoXTokenizerFast = PreTrainedTokenizerBase
LlamaTokenizer = LlamaTokenizerFast = PreTrainedTokenizerBase
LongformerTokenizer = LongformerTokenizerFast = PreTrainedTokenizerBase
MarianTokenizer = MarianTokenizerFast = PreTrainedTokenizerBase
MBartTokenizer = MBartTokenizerFast = PreTrainedTokenizerBase
MobileBertTokenizer = MobileBertTokenizerFast = PreTrainedTokenizerBase
MPNetTokenizer = MPNetTokenizerFast = PreTrainedTokenizerBase
OpenAIGPTTokenizer = OpenAIGPTTokenizerFast = PreTrainedTokenizerBase
PegasusTokenizer = PegasusTokenizerFast = PreTrainedTokenizerBase
Qwen2Tokenizer = Qwen2TokenizerFast = PreTrainedTokenizerBase
RobertaTokenizer = RobertaTokenizerFast = PreTrainedTokenizerBase
T5Tokenizer = T5TokenizerFast = PreTrainedTokenizerBase
XLMRobertaTokenizer = XLMRobertaTokenizerFast = PreTrainedTokenizerBase
XLNetTokenizer = XLNetTokenizerFast = PreTrainedTokenizerBase
