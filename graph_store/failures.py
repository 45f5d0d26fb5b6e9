"""The driver's errors, said in words that name the cause and the remedy."""

from neo4j.exceptions import (
    AuthError,
    ConfigurationError,
    DriverError,
    IncompleteCommit,
    Neo4jError,
    ServiceUnavailable,
    SessionExpired,
)

from clew.graph_store.credentials import Credentials
from clew.graph_store.errors import ClewError, UserError

NO_ROOM = ("No space left on device", "Disk quota exceeded", "File too large", "not enough space")
"""How Java reports a full disk."""
_PANIC = ("critical error, and needs to be restarted", "Could not apply the transaction")
_MEND = (
    "Free some disk space, restart Neo4j (for Clew's own server, `clew db stop`), and run the "
    "command again. All that was acknowledged is kept."
)


class QueryTimeout(UserError):
    """A query ran past its time limit."""


class Interrupted(ClewError):
    """The connection broke in the middle of some work, which may or may not have taken effect."""


class StatementError(ClewError):
    """Neo4j refused a statement or failed while running it."""

    def __init__(self, code: str, detail: str) -> None:
        super().__init__(f"Neo4j could not run a statement: {detail}")
        self.code = code
        self.detail = detail


def explained(
    error: Neo4jError | DriverError, credentials: Credentials, timeout: float | None
) -> ClewError:
    uri = credentials.uri
    if isinstance(error, IncompleteCommit):
        return Interrupted(
            f"The connection to {uri} broke while saving; the change may be lost. "
            "Run the command again."
        )
    if isinstance(error, ServiceUnavailable | SessionExpired):
        return UserError(f"Cannot reach Neo4j at {uri}. Check that it runs, and check NEO4J_URI.")
    if isinstance(error, ConfigurationError):
        return bad_address(uri)
    if isinstance(error, DriverError):
        return ClewError(f"The connection to Neo4j at {uri} failed: {error}")
    code = error.code or ""
    if isinstance(error, AuthError) or code.endswith("AuthenticationRateLimit"):
        return UserError(
            f"Neo4j at {uri} refused the password for {credentials.username!r}. "
            "Check NEO4J_USERNAME and NEO4J_PASSWORD."
        )
    if code.endswith("CredentialsExpired"):
        return UserError(f"Neo4j at {uri} wants {credentials.username!r} to change password first.")
    if code.endswith("DatabaseNotFound"):
        return UserError(
            f"Neo4j at {uri} has no database {credentials.database!r}. Check NEO4J_DATABASE."
        )
    if "TransactionTimedOut" in code or (timeout and code.endswith("LockClientStopped")):
        limit = f"{timeout:g} s" if timeout else "the server's limit"
        return QueryTimeout(f"The query ran longer than {limit} and was stopped.")
    if code.endswith(("Forbidden", "ForbiddenOnReadOnlyDatabase", "WriteOnReadOnlyAccessDatabase")):
        return UserError(
            f"Neo4j at {uri} does not allow this: {error.message} To use a server that Clew may "
            "only read, set CLEW_RECORDS=local."
        )
    if code.endswith("TransactionLogError") or any(x in str(error.message) for x in NO_ROOM):
        return UserError(f"Neo4j at {uri} could not write to its disk, which may be full. {_MEND}")
    if any(words in str(error.message) for words in _PANIC):
        return UserError(
            f"Neo4j at {uri} has stopped after a critical error, such as a full disk. {_MEND}"
        )
    return StatementError(code, error.message or code)


def interrupted(uri: str) -> Interrupted:
    return Interrupted(
        f"Neo4j at {uri} stopped, or the connection to it broke, in the middle of the work. "
        "Run the command again."
    )


def bad_address(uri: str) -> UserError:
    return UserError(f"{uri!r} is not a Neo4j address. Set NEO4J_URI like bolt://localhost:7687.")
