"""Clew's settings. An argument outranks a variable, which outranks `settings.toml` in the home."""

import os
import tomllib
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    SecretStr,
    ValidationError,
    ValidationInfo,
    field_validator,
)

from clew.graph_store.communities import DEFAULT_COMMUNITY_SIZE
from clew.graph_store.errors import UserError

FILE = "settings.toml"


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    home: Path
    space: str = "default"
    user: str = Field("default", min_length=1, max_length=200)
    neo4j_uri: str | None = None
    neo4j_username: str = "neo4j"
    neo4j_password: SecretStr = SecretStr("")
    neo4j_database: str | None = None
    records: Literal["same", "local"] = "same"
    idle_minutes: float = Field(30, ge=0, allow_inf_nan=False)
    community_size: int = Field(DEFAULT_COMMUNITY_SIZE, ge=2)
    communities_selected: int = Field(5, ge=1, le=100)
    max_hops: int = Field(5, ge=1, le=6)
    beam: Literal["adaptive", "sequential", "parallel"] = "adaptive"
    beam_width: int = Field(3, ge=1, le=16)
    beam_floor: float = Field(0.1, ge=0, le=1)
    max_branches: int = Field(8, ge=1, le=100)
    max_answers: int = Field(10_000, ge=1, le=10**9)
    infer: bool = False
    tokens: SecretStr = SecretStr("")
    operator_token: SecretStr = SecretStr("")
    query_seconds: float = Field(30, gt=0, le=10**6)
    model: str | None = Field(None, min_length=1)
    cheap_model: str | None = Field(None, min_length=1)
    model_mode: Literal["off", "auto", "always"] = "auto"
    model_trust: Literal["tested", "full"] = "tested"
    embedding_model: str | None = Field(None, min_length=1)
    openai_base_url: str = "https://api.openai.com/v1"
    openai_api_key: SecretStr = SecretStr("")
    temperature: float = Field(0, ge=0, le=2)
    reply_tokens: int = Field(32_768, ge=16, le=10**6)
    context_window: int = Field(128_000, ge=512, le=10**8)
    request_seconds: float = Field(120, gt=0, le=10**6)
    turn_calls: int = Field(15, ge=0, le=1000)
    turn_tokens: int = Field(200_000, ge=0, le=10**9)
    turn_seconds: float = Field(300, gt=0, le=10**6)
    facts_at_load: int = Field(0, ge=0, le=10**9)

    @field_validator("openai_base_url")
    @classmethod
    def _web_address(cls, url: str, info: ValidationInfo) -> str:
        if not _uses_a_server(info):
            return url
        parts = urlsplit(url)
        if "@" in parts.netloc:  # HTTP clients log their addresses.
            raise ValueError("leave credentials out of it, and put the key in OPENAI_API_KEY")
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("write it like http://localhost:8080/v1")
        return url

    @field_validator("openai_api_key")
    @classmethod
    def _fits_a_header(cls, key: SecretStr, info: ValidationInfo) -> SecretStr:
        text = key.get_secret_value().strip()
        if _uses_a_server(info) and not (text.isascii() and text.isprintable()):
            raise ValueError("a key is printable ASCII")
        return SecretStr(text)


def _uses_a_server(info: ValidationInfo) -> bool:
    """If not, the OPENAI_ variables are another program's, and no business of Clew's."""
    return bool(info.data.get("model") or info.data.get("embedding_model"))


def variable(name: str) -> str:
    return name.upper() if name.startswith(("neo4j_", "openai_")) else f"CLEW_{name.upper()}"


def read_settings(**given: Any) -> Settings:
    """The settings in force. An argument that is None, or an empty variable, counts as unset."""
    given = {name: value for name, value in given.items() if value is not None}
    environment = {
        name: value for name in Settings.model_fields if (value := os.environ.get(variable(name)))
    }
    home = (environment | given).get("home") or user_data_path("clew", appauthor=False)
    try:
        home = Path(home).expanduser().absolute()
    except (TypeError, RuntimeError) as error:
        raise UserError(f"Bad setting home: {home!r} names no folder.") from error
    written = _read_file(home / FILE)
    if "home" in written:
        raise UserError(f"Bad setting home in {home / FILE}: set CLEW_HOME instead.")
    try:
        return Settings.model_validate(written | environment | given | {"home": home})
    except ValidationError as error:
        problem = error.errors()[0]
        name = str(problem["loc"][0])
        origin = variable(name) if name in environment else f"{name} in {home / FILE}"
        reason = "there is no such setting" if name not in Settings.model_fields else problem["msg"]
        raise UserError(f"Bad setting {name if name in given else origin}: {reason}.") from None


def _read_file(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return {}
    except (OSError, ValueError) as error:
        raise UserError(f"Cannot read {path}: {error}") from error
