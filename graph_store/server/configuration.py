"""The settings and the Java options that a managed server starts with."""

import os
import secrets
import socket
import sys

import psutil

from clew.graph_store.errors import ClewError, UserError
from clew.graph_store.server.folder import ServerFolder
from clew.graph_store.server.java import Java
from clew.graph_store.server.releases import Release

HEAP = "server.memory.heap.max_size"
OPENED_PACKAGES = ("java.nio", "java.io", "sun.nio.ch", "java.util.concurrent")
# Below the ports that systems give to outgoing connections, so a home's port tends to stay free.
PORTS = range(20_000, 32_000)

PRIVATE = {
    "server.default_listen_address": "127.0.0.1",
    "server.bolt.enabled": "true",
    "server.http.enabled": "false",
    "server.https.enabled": "false",
    "dbms.security.auth_enabled": "true",
    "dbms.security.allow_csv_import_from_file_urls": "false",
    "dbms.usage_report.enabled": "false",
    "client.allow_telemetry": "false",
    "server.bolt.telemetry.enabled": "false",
}
SMALL_ON_DISK = {
    "db.tx_log.preallocate": "false",
    "db.tx_log.rotation.size": "32m",
    "db.tx_log.rotation.retention_policy": "keep_none",
}
# Planning a query costs as much as running it dozens of times. By default Neo4j plans it again for
# each size of list and text, and whenever stored turns have moved the statistics. A load or attach
# that changes anything makes an index, which discards every plan.
FEWER_PLANS = {
    "internal.cypher.use_parameter_size": "false",
    "dbms.cypher.min_replan_interval": "30m",
}

FEW_CORES = 2
# With few cores, Java's optimising compiler and its concurrent collector starve the queries.
LIGHT_JAVA = (
    "-XX:TieredStopAtLevel=1",
    "-XX:ReservedCodeCacheSize=160m",
    "-XX:+UseParallelGC",
    "-XX:MetaspaceSize=256m",
)


def write_settings(folder: ServerFolder, release: Release, port: int) -> dict[str, str]:
    megabytes = psutil.virtual_memory().total >> 20
    settings = {
        **PRIVATE,
        **SMALL_ON_DISK,
        **FEWER_PLANS,
        "db.filewatcher.enabled": "false",  # It wakes at every commit.
        **release.settings,
        HEAP: f"{min(max(megabytes // 4, 512), 2048)}m",
        "server.memory.pagecache.size": f"{min(max(megabytes // 16, 128), 1024)}m",
        **_custom_settings(folder),
        "server.bolt.listen_address": f"127.0.0.1:{port}",
    }
    lines = [
        f"# Rewritten at every start. Put your own settings in ../{folder.custom_settings.name}"
    ]
    lines += [f"{key}={value}" for key, value in settings.items()]
    folder.conf.mkdir(exist_ok=True)
    (folder.conf / "neo4j.conf").write_text("\n".join(lines) + "\n", encoding="utf-8")
    return settings


def _custom_settings(folder: ServerFolder) -> dict[str, str]:
    path = folder.custom_settings
    if not path.exists():
        return {}
    settings = {}
    for number, line in enumerate(path.read_text("utf-8-sig", "replace").splitlines(), start=1):
        if line.strip() and not line.lstrip().startswith("#"):
            key, equals, value = line.partition("=")
            if not equals:
                raise UserError(f"{path}, line {number}: expected `setting=value`.")
            settings[key.strip()] = value.strip()
    return settings


def java_options(java: Java, release: Release) -> list[str]:
    options = [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in OPENED_PACKAGES]
    if java.version >= 23:
        options += ["--enable-native-access=ALL-UNNAMED", "--sun-misc-unsafe-memory-access=allow"]
    if _cores() <= FEW_CORES:
        options += LIGHT_JAVA
    return [*options, "-Dfile.encoding=UTF-8", *release.java_options]


def _cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def free_port(preferred: int | None = None) -> int:
    if preferred is not None and _is_free(preferred):
        return preferred
    for _ in range(100):
        if _is_free(port := secrets.choice(PORTS)):
            return port
    raise ClewError(f"Found no free port on 127.0.0.1 from {PORTS[0]} to {PORTS[-1]} for Neo4j.")


def _is_free(port: int) -> bool:
    with socket.socket() as probe:
        if sys.platform != "win32":  # Or connections that have just closed make it look taken.
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind(("127.0.0.1", port))
        except OSError:
            return False
    return True
