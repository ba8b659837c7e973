"""Stand-ins for ids that are only ever compared, and so need not be stored."""

import hashlib

from askonce.store.database import Store


class Digests:
    def __init__(self, store: Store) -> None:
        self._salt = (store.meta("database_id") or "").encode()

    def of(self, *parts: object) -> int:
        return int.from_bytes(hashlib.blake2b(repr(parts).encode(), digest_size=8, key=self._salt).digest()) >> 1

    def pseudonym(self, sender_id: int) -> str:
        return f"{self.of(sender_id):x}"
