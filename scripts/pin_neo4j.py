"""Write the checksum list of a Neo4j release, from what Maven resolves for it.

    python scripts/pin_neo4j.py 5.26.30 2026.10.2

Needs `mvn`. A new release also needs an entry in `graph_store/server/releases.py`.
"""

import argparse
import hashlib
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

CHECKSUMS = Path(__file__).resolve().parent.parent / "graph_store" / "server" / "checksums"
GOAL = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"

# Only `neo4j-admin database import` reads Parquet, and Clew never runs it.
POM = """\
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>clew</groupId><artifactId>pin</artifactId><version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{version}</version>
      <exclusions>
        <exclusion><groupId>blue.strategic.parquet</groupId><artifactId>*</artifactId></exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
"""


def pin(mvn: str, version: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "pom.xml").write_text(POM.format(version=version), encoding="utf-8")
        repository = Path(folder, "repository")
        options = ["-DincludeScope=runtime", "-Dmdep.useRepositoryLayout=true"]
        command = [mvn, "--batch-mode", "--quiet", "--strict-checksums", GOAL, *options]
        if subprocess.run([*command, f"-DoutputDirectory={repository}"], cwd=folder).returncode:
            sys.exit(f"Maven could not resolve Neo4j {version}.")
        jars = sorted(repository.rglob("*.jar"))
        if len({jar.name for jar in jars}) != len(jars):
            sys.exit(f"Two jars of Neo4j {version} share a name, so one folder cannot hold them.")
        lines = [
            f"{hashlib.sha256(jar.read_bytes()).hexdigest()}\t{jar.stat().st_size}"
            f"\t{jar.relative_to(repository).as_posix()}\n"
            for jar in jars
        ]
    target = CHECKSUMS / f"{version}.tsv"
    target.write_text("".join(lines), encoding="utf-8", newline="\n")
    print(f"{target}: {len(lines)} jars")


def main() -> None:
    parser = argparse.ArgumentParser(description="Write the checksum lists of Neo4j releases.")
    parser.add_argument("versions", nargs="+", metavar="VERSION")
    versions = parser.parse_args().versions
    mvn = shutil.which("mvn") or sys.exit("This script needs Maven: `mvn` is not on PATH.")
    for version in versions:
        pin(mvn, version)


if __name__ == "__main__":
    main()
