"""The chat model's client. LangChain and the OpenAI client are imported at the first request."""

from clew.agent.models.chat.client import Chat, chat_for
from clew.agent.models.chat.embedding import embedder_for
from clew.agent.models.chat.session import Session

__all__ = ["Chat", "Session", "chat_for", "embedder_for"]
