"""The chat model's client. LangChain and the OpenAI client are imported at the first request."""

from clew.agent.llm.client.chat import Chat, chat_for
from clew.agent.llm.client.embedding import embedder_for
from clew.agent.llm.client.session import Session

__all__ = ["Chat", "Session", "chat_for", "embedder_for"]
