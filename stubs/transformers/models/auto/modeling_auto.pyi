from transformers._auto import *
