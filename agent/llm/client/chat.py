"""`Chat`: what outlasts a turn. It knows the servers' quirks and the replies already paid for."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from clew.agent.llm.client.endpoint import Endpoint
from clew.agent.llm.client.session import Remembered, Session
from clew.agent.settings import Settings
from clew.graph_store.errors import UserError

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel


class Chat:
    """Thread-safe. A `model` of the caller's own takes the place of those in the settings."""

    def __init__(self, settings: Settings, model: BaseChatModel | None = None) -> None:
        if model is None and settings.model is None:
            raise UserError("No chat model is named. Set CLEW_MODEL.")
        self.settings = settings
        self._strong = self._cheap = Endpoint(settings, model or str(settings.model))
        if model is None and settings.cheap_model not in (None, settings.model):
            self._cheap = Endpoint(settings, str(settings.cheap_model))
        self._remembered = Remembered()

    def session(self, on_text: Callable[[str], None] | None = None) -> Session:
        """One turn's budget. `on_text` gets the reply piece by piece, as it passes its checks."""
        return Session(self.settings, self._strong, self._cheap, self._remembered, on_text)

    def forget(self) -> None:
        """Drop the cached replies, which may quote what a user has asked Clew to forget."""
        self._remembered.clear()


def chat_for(settings: Settings, model: BaseChatModel | None = None) -> Chat | None:
    """None where there is no model, or it is switched off."""
    if settings.model_mode == "off" or (model is None and settings.model is None):
        return None
    return Chat(settings, model)
