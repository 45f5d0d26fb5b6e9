"""What went wrong with a request, in words that never hold the key."""

import time
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Literal

from clew.agent.settings import Settings
from clew.graph_store.errors import UserError

Kind = Literal["busy", "silent", "absent", "refused", "broken"]
_SHOWN = 200
_PLACEHOLDER = 4
"""A key this short, such as "x" or "none", is no secret, and hiding it would garble messages."""


@dataclass(frozen=True)
class Fault:
    kind: Kind
    """`busy` is worth another try. `refused` is about this request; the rest, about the server."""
    reason: str
    complaint: str = ""
    """All that the server said, in lower case."""
    retry_after: float | None = None


def check_key(settings: Settings) -> None:
    """Someone who forgot their own server's address must not have their text sent to OpenAI."""
    is_default = settings.openai_base_url == Settings.model_fields["openai_base_url"].default
    if is_default and not settings.openai_api_key.get_secret_value():
        raise UserError(
            "A model is named, but no server. Set OPENAI_BASE_URL to your own, such as "
            "http://localhost:8080/v1, or OPENAI_API_KEY to use OpenAI's."
        )


def fault_of(error: BaseException, settings: Settings) -> Fault:
    """Raises UserError for a wrong key. It goes by what errors hold, as any client may raise."""
    status, names = getattr(error, "status_code", None), str(type(error).__mro__)
    if status in (401, 403):  # the server's own words are left out: they often quote the key
        raise UserError(
            f"The model's server refused the key (HTTP {status}). Check OPENAI_API_KEY, and that "
            f"OPENAI_BASE_URL ({settings.openai_base_url}) is the server that it is for."
        ) from None
    if "Timeout" in names:
        return Fault("silent", "the server did not answer in time")
    if status is None and "Connect" in names:
        return Fault("busy", "the server cannot be reached")
    complaint = _without_secrets(str(error), settings)
    body = getattr(error, "body", None)
    message = body.get("message") if isinstance(body, dict) else None
    said = _without_secrets(message, settings) if isinstance(message, str) else complaint
    said = "".join(filter(str.isprintable, " ".join(said.split())))[:_SHOWN].rstrip(".")
    if not isinstance(status, int):
        return Fault("broken", f"the reply could not be read ({type(error).__name__}: {said})")
    reason = f"the server answered HTTP {status} ({said})"
    if status in (408, 409, 429) or status >= 500:
        # Advice on rate limits names `max_tokens`, which is no reason to stop sending it.
        return Fault("busy", reason, complaint.lower() * (status != 429), _retry_after(error))
    return Fault("absent" if status == 404 else "refused", reason, complaint.lower())


def _without_secrets(text: str, settings: Settings) -> str:
    key = settings.openai_api_key.get_secret_value()
    return text.replace(key, "***") if len(key) > _PLACEHOLDER else text


def _retry_after(error: BaseException) -> float | None:
    """The header gives seconds or a date."""
    header = getattr(getattr(error, "response", None), "headers", {}).get("retry-after", "")
    try:
        if header.replace(".", "", 1).isdigit():
            return float(header)
        return max(float(parsedate_to_datetime(header).timestamp()) - time.time(), 0)
    except ValueError:
        return None
