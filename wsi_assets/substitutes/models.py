"""Loading a Hugging Face masked language model and its tokenizer."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import huggingface_hub.utils
import torch
import transformers

from wsi_assets.errors import ModelError
from wsi_assets.substitutes.revisions import ModelSource


def load_tokenizer(source: ModelSource) -> Any:
    """The model's `tokenizers.Tokenizer`, set to leave cutting and padding to us."""
    with _loading(source):
        tokenizer = transformers.AutoTokenizer.from_pretrained(
            source.name, revision=source.commit, add_prefix_space=True
        )
    if not tokenizer.is_fast or len(tokenizer) <= len(tokenizer.all_special_ids):
        raise ModelError(
            f'The model "{source.name}" has no tokenizer that gives character offsets.'
            " Save a tokenizer.json with it, or choose another model."
        )
    backend = tokenizer.backend_tokenizer
    backend.no_truncation()
    backend.no_padding()
    backend.encode_special_tokens = True  # A "[SEP]" in someone's text is text.
    return backend


def load_model(source: ModelSource) -> Any:
    advice = "Choose a masked language model, such as google-bert/bert-base-cased."
    with _loading(source):
        config = transformers.AutoConfig.from_pretrained(source.name, revision=source.commit)
        if (
            type(config) not in transformers.MODEL_FOR_MASKED_LM_MAPPING
            or config.is_encoder_decoder
        ):
            raise ModelError(
                f'"{source.name}" is a {config.model_type} model, which has no masked-word'
                f" prediction head. {advice}"
            )
        # Downloads get a progress bar, but reading the weights takes too little time for one.
        transformers.logging.disable_progress_bar()
        huggingface_hub.utils.enable_progress_bars()
        model, loaded = transformers.AutoModelForMaskedLM.from_pretrained(
            source.name, revision=source.commit, dtype=torch.float32, output_loading_info=True
        )
    if missing := sorted(loaded["missing_keys"]):
        raise ModelError(
            f'The model "{source.name}" has no trained prediction head ({missing[0]} is missing),'
            f" so its substitutes would be random. {advice}"
        )
    return model.eval()


def longest_input(model: Any) -> int:
    """How many pieces the model can read at once, special tokens included."""
    positions = getattr(getattr(model.base_model, "embeddings", None), "position_embeddings", None)
    # RoBERTa and its kin number positions from just after the padding token's id.
    padding = getattr(positions, "padding_idx", None)
    limit: int = getattr(model.config, "max_position_embeddings", 512)
    return limit if padding is None else limit - padding - 1


@contextmanager
def _loading(source: ModelSource) -> Iterator[None]:
    """Keep the library's report of unused weights quiet, and turn its errors into ours."""
    verbosity = transformers.logging.get_verbosity()
    transformers.logging.set_verbosity_error()
    try:
        yield
    except ModelError:
        raise
    except Exception as error:  # Each file format has its own error type.
        cause = str(error).strip().partition("\n")[0]
        raise ModelError(f'The model "{source.name}" cannot be loaded: {cause}') from error
    finally:
        transformers.logging.set_verbosity(verbosity)
