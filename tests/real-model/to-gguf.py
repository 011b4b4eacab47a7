"""Downloads SmolLM2-135M-Instruct from its makers, and writes it to the given file in the format of llama.cpp."""

import json
import sys
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401  Teaches NumPy the bfloat16 of the weights.
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"

config, tokenizer, settings = (
    json.loads(Path(hf_hub_download(MODEL, name)).read_text("utf-8"))
    for name in ["config.json", "tokenizer.json", "tokenizer_config.json"]
)
layers, heads, key_heads = (config[f"num_{name}"] for name in ["hidden_layers", "attention_heads", "key_value_heads"])

writer = gguf.GGUFWriter(sys.argv[1], "llama")
writer.add_block_count(layers)
writer.add_head_count(heads)
writer.add_head_count_kv(key_heads)
writer.add_context_length(config["max_position_embeddings"])
writer.add_embedding_length(config["hidden_size"])
writer.add_feed_forward_length(config["intermediate_size"])
writer.add_rope_freq_base(config["rope_theta"])
writer.add_layer_norm_rms_eps(config["rms_norm_eps"])

vocabulary = tokenizer["model"]["vocab"]
tokens = sorted(vocabulary, key=vocabulary.get)
special = {token["content"] for token in tokenizer["added_tokens"]}
writer.add_tokenizer_model("gpt2")
writer.add_tokenizer_pre("smollm")
writer.add_token_list(tokens)
writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
writer.add_token_merges(tokenizer["model"]["merges"])
writer.add_bos_token_id(config["bos_token_id"])
writer.add_eos_token_id(config["eos_token_id"])
writer.add_chat_template(settings["chat_template"])

names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, layers)
for name, weights in load_file(hf_hub_download(MODEL, "model.safetensors")).items():
    # llama.cpp rotates neighbouring rows of a head, where Hugging Face pairs its two halves.
    rotated = {"q_proj": heads, "k_proj": key_heads}.get(name.split(".")[-2])
    if rotated:
        weights = weights.reshape(rotated, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
    precision = "float32" if weights.ndim == 1 else "float16"
    writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), weights.astype(precision))

writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
