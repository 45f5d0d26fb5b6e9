"""The models: those that ship, those that are downloaded, and those on a server."""

from collections.abc import Iterator
from functools import partial
from time import perf_counter

from clew.agent.doctor.checks import Check, Finding, attempt
from clew.agent.llm.client import Chat, embedder_for
from clew.agent.llm.prompts import PROBE
from clew.agent.models.embedding import LOCAL_MODEL
from clew.agent.models.reading import READER
from clew.agent.models.reranking import RERANKER
from clew.agent.parser.searching import session as parser_session
from clew.agent.settings import Settings

_ADDRESS = "OPENAI_BASE_URL ends as its API does (usually in /v1)"
_REMEDIES = {
    "busy": "Check that the server runs at OPENAI_BASE_URL, and that you have quota left.",
    "silent": "If it is only slow, raise CLEW_REQUEST_SECONDS.",
    "absent": f"Check the name in CLEW_MODEL, and that {_ADDRESS}.",
    "broken": f"Check that {_ADDRESS}.",
}


def check_local_models(settings: Settings) -> Iterator[Check]:
    yield attempt("Question parser", _check_parser)
    wanted = {RERANKER: "model.safetensors", READER: "model.safetensors"}
    if settings.embedding_model is None:
        wanted[LOCAL_MODEL] = "onnx/model_quantized.onnx"
    yield attempt("Models for documents", partial(_check_downloads, wanted))


def check_embedder(settings: Settings, stored: str | None) -> Finding:
    embedder = embedder_for(settings)
    text = f"{embedder.name} runs on this machine."
    if settings.embedding_model:
        size = embedder.embed(["size"]).shape[1]
        text = f"{embedder.name} at {settings.openai_base_url} gives {size} dimensions."
    if stored not in (None, embedder.name):
        return "failed", (
            f"{text} But the vectors of the space {settings.space!r} come from {stored}. Go back "
            "to that model, or run `clew embed` to make them again."
        )
    return "ok", text


def check_chat(settings: Settings) -> Iterator[Check]:
    if settings.model is None:
        yield Check("Chat model", "ok", "None is set, and none is needed. CLEW_MODEL names one.")
    elif settings.model_mode == "off":
        yield Check("Chat model", "ok", f"{settings.model} is set, but CLEW_MODEL_MODE is off.")
    else:
        for model in dict.fromkeys(filter(None, (settings.model, settings.cheap_model))):
            alone = settings.model_copy(update={"model": model, "cheap_model": None})
            yield attempt("Chat model", partial(_check_chat, alone))


def _check_parser() -> Finding:
    try:
        parser_session("encoder"), parser_session("decoder")
    except Exception as error:  # ONNX Runtime's errors share no other base
        return "failed", f"Its files cannot be opened ({error}). Install Clew again."
    return "ok", "It loads."


def _check_downloads(wanted: dict[str, str]) -> Finding:
    from huggingface_hub import try_to_load_from_cache

    absent = [
        m for m, file in wanted.items() if not isinstance(try_to_load_from_cache(m, file), str)
    ]
    if not absent:
        return "ok", "They are downloaded."
    return "ok", (
        f"Their first use downloads {', '.join(absent)} from Hugging Face, or from HF_ENDPOINT. "
        "Questions about a graph need none."
    )


def _check_chat(settings: Settings) -> Finding:
    session, where = Chat(settings).session(), f"{settings.model} at {settings.openai_base_url}"
    began = perf_counter()
    if session.ask(PROBE, word="thread") is None:
        remedy = _REMEDIES.get(session.fault.kind, "") if session.fault else ""
        return "failed", f"{where}: {' '.join(session.warnings)} {remedy}".strip()
    return "ok", f"{where} answers, in {perf_counter() - began:.1f} s."
