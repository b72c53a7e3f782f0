"""The sizes past which input is refused."""

from mixcore.errors import MixcoreError

FILE_BYTES = 200_000_000
COLUMNS = 5_000
MATCHES = 2_000_000
EXPERTS = 200
QUOTE_SLOTS = 25_000_000  # matches × experts; about 4 GB at the peak of a comparison


def within(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise MixcoreError(f"{count:,} {what} is past the limit of {limit:,}")


def within_bytes(count: int) -> None:
    if count > FILE_BYTES:
        raise MixcoreError(f"the file is past the limit of {FILE_BYTES // 10**6} MB after unpacking")
