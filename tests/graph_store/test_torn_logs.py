"""The end of a transaction log, as Neo4j leaves it on a full disk."""

from random import Random

import pytest

from clew.graph_store.server.torn_logs import mend_logs

WRITTEN = Random(0).randbytes(5 * 4096)


@pytest.mark.parametrize(
    "again", [WRITTEN[-7001:], WRITTEN[-9:], WRITTEN[-7001:][:4096]], ids=["all", "little", "part"]
)
def test_what_was_written_twice_is_cut_and_a_whole_log_is_not(tmp_path, again):
    (folder := tmp_path / "transactions" / "neo4j").mkdir(parents=True)
    logs = {"neostore.transaction.db.9": WRITTEN * 2, "checkpoint.0": WRITTEN + bytes(4096)}
    for name, content in (logs | {"neostore.transaction.db.10": WRITTEN + again}).items():
        (folder / name).write_bytes(content)
    assert mend_logs(tmp_path)
    assert not mend_logs(tmp_path)
    left = {log.name: log.read_bytes() for log in folder.iterdir()}
    assert left == logs | {"neostore.transaction.db.10": WRITTEN}
