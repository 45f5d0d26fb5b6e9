"""Where a Neo4j server is and how to sign in to it."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Credentials:
    uri: str
    username: str
    password: str = field(repr=False)
    database: str | None = None
