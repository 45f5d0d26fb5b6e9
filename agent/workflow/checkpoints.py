"""The checkpoint from which a turn that asked something is resumed, by any process."""

import json
from collections.abc import Sequence
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import (
    BaseCheckpointSaver,
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
    CheckpointTuple,
)

from clew.agent.workflow.state import CHECKPOINTED, State


class Saver(BaseCheckpointSaver[int]):
    """Serves one turn. It keeps only the message and the options, as plain JSON: readings and
    results are worked out again, against the graph as it then is."""

    def __init__(self, stored: str | None) -> None:
        super().__init__()
        self._saved: dict[str, Any] = json.loads(stored) if stored else {}

    def to_json(self) -> str:
        return json.dumps(self._saved, ensure_ascii=False)

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        if not self._saved:
            return None
        checkpoint = self._saved["checkpoint"]
        return CheckpointTuple(
            _at(config, checkpoint), checkpoint, self._saved["metadata"], None, []
        )

    def put(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        values = {
            name: value
            for name, value in checkpoint["channel_values"].items()
            if name in CHECKPOINTED or name.startswith("branch:")
        }
        dropped = State.model_fields.keys() - values.keys()
        versions = {k: v for k, v in checkpoint["channel_versions"].items() if k not in dropped}
        kept = {**checkpoint, "channel_values": values, "channel_versions": versions}
        self._saved = {"checkpoint": kept, "metadata": metadata}
        return _at(config, checkpoint)

    def put_writes(
        self,
        config: RunnableConfig,
        writes: Sequence[tuple[str, Any]],
        task_id: str,
        task_path: str = "",
    ) -> None:
        """The only write pending at an interrupt is the interrupt, which its node makes again."""


def _at(config: RunnableConfig, checkpoint: Checkpoint) -> RunnableConfig:
    thread = config["configurable"]["thread_id"]
    return {
        "configurable": {
            "thread_id": thread,
            "checkpoint_ns": "",
            "checkpoint_id": checkpoint["id"],
        }
    }
