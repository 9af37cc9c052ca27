"""The broker when there is no Redis: kombu's filesystem transport, made safe for a reader that polls quickly."""

import os
import time
import uuid
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import filesystem
from kombu.utils.json import dumps, loads


class Channel(filesystem.Channel):
    def _put(self, queue: str, payload: Any, **kwargs: Any) -> None:  # type: ignore[override]
        """Write, then rename. The stock method lets a worker take a file that is still empty, and crash on it."""
        draft = Path(self.data_folder_out, f"{time.time_ns()}_{uuid.uuid4().hex}")
        draft.write_text(dumps(payload))
        draft.rename(f"{draft}.{queue}.msg")

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        """Whoever removes the file has the message. The stock method first copies it through the shared /tmp."""
        for name in sorted(
            name for name in os.listdir(self.data_folder_in) if name.partition(".")[2] == f"{queue}.msg"
        ):
            path = Path(self.data_folder_in, name)
            try:
                content = path.read_bytes()
                path.unlink()
                return loads(content)
            except (FileNotFoundError, ValueError):
                continue  # Another worker took it, or a power cut left it torn. The scheduler sends work again.
        raise Empty


class Transport(filesystem.Transport):
    Channel = Channel
