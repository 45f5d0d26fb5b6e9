"""An agent as a LangChain tool, a retriever, or a subgraph of a LangGraph graph."""

from typing import Any

from langchain_core.callbacks import CallbackManagerForRetrieverRun
from langchain_core.documents import Document
from langchain_core.messages import AIMessage
from langchain_core.retrievers import BaseRetriever
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import BaseTool, StructuredTool
from langgraph.config import get_stream_writer
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.graph.state import CompiledStateGraph

from clew.agent.agent import Agent
from clew.agent.interfaces.wording import in_words, stated
from clew.agent.results import Result


def as_tool(agent: Agent, *, name: str = "ask_clew", user: str | None = None) -> BaseTool:
    """Its artifact is the `Result`. It learns nothing, since a model's words are not the user's."""

    def ask(question: str, config: RunnableConfig) -> tuple[str, Result]:
        result = agent.ask(question, conversation=_thread(config), user=user, learn=False)
        return in_words(result), result

    return StructuredTool.from_function(
        ask,
        name=name,
        description="Answers one question in English from the user's knowledge graph and "
        "documents, with the facts behind the answer. It may take several hops.",
        response_format="content_and_artifact",
    )


class _Retriever(BaseRetriever):
    agent: Agent
    user: str | None

    def _get_relevant_documents(
        self, query: str, *, run_manager: CallbackManagerForRetrieverRun
    ) -> list[Document]:
        result = self.agent.ask(query, user=self.user, learn=False)
        about = {"turn": result.turn, "confidence": result.confidence, "cypher": result.cypher}
        paths = [
            Document(
                "\n".join(
                    [
                        *map(stated, each.facts),
                        *(f"{v.node.name} {v.property} {v.value}" for v in each.values),
                    ]
                )
                or each.answer,
                metadata={"answer": each.answer, **about},
            )
            for each in result.evidence
        ]
        return paths + [
            Document(each.text, id=each.id, metadata=each.model_dump(mode="json", exclude={"text"}))
            for each in result.passages
        ]


def as_retriever(agent: Agent, *, user: str | None = None) -> BaseRetriever:
    """A document for the path to each answer, then one for each passage."""
    return _Retriever(agent=agent, user=user)


def as_subgraph(agent: Agent, *, user: str | None = None) -> CompiledStateGraph[Any, Any, Any, Any]:
    """Runs the workflow on the last of the `messages`, and adds its reply.

    The thread's id is the conversation's. Each `TurnEvent` goes to the `custom` stream.
    """

    def clew(state: MessagesState, config: RunnableConfig) -> dict[str, list[AIMessage]]:
        write, events = get_stream_writer(), agent.stream
        for event in events(state["messages"][-1].text, conversation=_thread(config), user=user):
            write(event)
        assert event.result is not None
        metadata = {"clew": event.result.model_dump(mode="json")}
        return {"messages": [AIMessage(event.result.text, response_metadata=metadata)]}

    graph = StateGraph(MessagesState)
    graph.add_node(clew)
    graph.add_edge(START, "clew")
    return graph.compile(name="clew")


def _thread(config: RunnableConfig) -> str | None:
    thread = config.get("configurable", {}).get("thread_id")
    return None if thread is None else str(thread)
