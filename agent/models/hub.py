"""Pretrained models' files, fetched once from Hugging Face and then read without the network."""

from pathlib import Path

from clew.graph_store.errors import UserError
from clew.graph_store.progress import Progress, silent


def model_file(model: str, file: str, progress: Progress = silent) -> Path:
    """One file of a model, which is named by its repository or is a folder that holds a copy."""
    if Path(model).is_absolute():
        if not (path := Path(model) / file).is_file():
            raise UserError(f"The model in {model} has no file {file}.")
        return path
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if isinstance(cached := try_to_load_from_cache(model, file), str):
        return Path(cached)
    progress(f"Downloading {model}", 0, None)
    try:
        return Path(hf_hub_download(model, file))
    except Exception as error:  # the hub's client lets those of its transport through
        raise UserError(
            f"Cannot download {file} of {model} from Hugging Face: {error}. Check the network, "
            "or set HF_ENDPOINT to a mirror."
        ) from error
