"""Opening ONNX models."""

from pathlib import Path
from typing import Any


def open_session(path: Path | str, threads: int = 0) -> Any:
    """On threads that sleep when idle, so that Neo4j can share the cores. 0 takes one a core."""
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
