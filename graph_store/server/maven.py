"""Fetching jars through `mvn`, which knows the user's mirrors, proxies and credentials."""

import re
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from clew.graph_store.errors import ClewError
from clew.graph_store.server.releases import Jar

CENTRAL = "https://repo.maven.apache.org/maven2"
BYPASS = f"To download without Maven, set CLEW_MAVEN_REPOSITORY={CENTRAL}"

POM = """\
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>clew</groupId><artifactId>neo4j-jars</artifactId><version>1</version>
  <build><plugins><plugin>
    <artifactId>maven-dependency-plugin</artifactId><version>3.8.1</version>
    <configuration>
      <outputDirectory>jars</outputDirectory>
      <artifactItems>{items}</artifactItems>
    </configuration>
  </plugin></plugins></build>
</project>
"""


def copy_with_maven(
    mvn: str, jars: Sequence[Jar], folder: Path, report: Callable[[int], None]
) -> None:
    """Put verified jars in `folder`, calling `report` with the bytes had so far."""
    with tempfile.TemporaryDirectory(dir=folder) as project:
        pom = POM.format(items="\n".join(map(_artifact_item, jars)))
        Path(project, "pom.xml").write_text(pom, encoding="utf-8")
        _run(mvn, project, jars, report)
        for jar in jars:
            copy = Path(project, "jars", jar.name)
            if not jar.matches(copy):
                raise ClewError(
                    f"Maven's copy of {jar.path} does not match its pinned checksum. Delete it "
                    f"from Maven's local repository (~/.m2/repository) and try again. {BYPASS}"
                )
            copy.replace(folder / jar.name)


def _artifact_item(jar: Jar) -> str:
    *group, artifact, version, name = jar.path.split("/")
    classifier = name.removeprefix(f"{artifact}-{version}").removesuffix(".jar").lstrip("-")
    return (
        f"<artifactItem><groupId>{'.'.join(group)}</groupId><artifactId>{artifact}</artifactId>"
        f"<version>{version}</version><classifier>{classifier}</classifier>"
        f"<destFileName>{name}</destFileName></artifactItem>"
    )


def _run(mvn: str, project: str, jars: Sequence[Jar], report: Callable[[int], None]) -> None:
    awaited = {jar.name: jar.size for jar in jars}
    done = 0
    output = []
    with subprocess.Popen(
        [mvn, "--batch-mode", "--update-snapshots", "dependency:copy"],
        cwd=project,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    ) as process:
        for line in process.stdout or ():
            output.append(line.strip())
            if match := re.search(r"Downloaded from .*/(\S+\.jar) ", line):
                done += awaited.pop(match[1], 0)
                report(done)
    if process.returncode:
        errors = (line.partition("[ERROR]")[2].strip() for line in output if "[ERROR]" in line)
        reason = next(errors, "") or " ".join(output[-3:])
        raise ClewError(f"Maven could not fetch Neo4j: {reason[:500].rstrip('.')}. {BYPASS}")
