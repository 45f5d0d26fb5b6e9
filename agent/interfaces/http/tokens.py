"""Who a token stands for."""

import hashlib
from dataclasses import dataclass

from clew.agent.settings import Settings
from clew.graph_store.errors import UserError

SHORTEST = 16


@dataclass(frozen=True)
class Identity:
    space: str
    user: str
    is_operator: bool = False


class Tokens:
    """Looked up by their hashes, so that the time taken says nothing about them."""

    def __init__(self, settings: Settings) -> None:
        self.operator = Identity(settings.space, settings.user, is_operator=True)
        self._identities: dict[bytes, Identity] = {}
        entries = filter(str.strip, settings.tokens.get_secret_value().split(","))
        for number, entry in enumerate(entries, 1):
            token, _, who = entry.strip().rpartition("=")
            user, _, space = who.rpartition("@")
            if not (token and user and space):
                raise UserError(f"Entry {number} of CLEW_TOKENS is not like TOKEN=USER@SPACE.")
            self._add(token, Identity(space, user), f"Token {number} of CLEW_TOKENS")
        if token := settings.operator_token.get_secret_value().strip():
            self._add(token, self.operator, "CLEW_OPERATOR_TOKEN")

    def __bool__(self) -> bool:
        return bool(self._identities)

    def identity(self, token: str) -> Identity | None:
        """With no tokens set, the server is on loopback and every caller is the operator."""
        return self._identities.get(_hashed(token)) if self else self.operator

    def _add(self, token: str, identity: Identity, what: str) -> None:
        if len(token) < SHORTEST or not (token.isascii() and token.isprintable()):
            raise UserError(f"{what} must be {SHORTEST} or more ASCII characters.")
        if self._identities.setdefault(_hashed(token), identity) is not identity:
            raise UserError(f"{what} is given twice.")


def _hashed(token: str) -> bytes:
    return hashlib.sha256(token.encode(errors="replace")).digest()
