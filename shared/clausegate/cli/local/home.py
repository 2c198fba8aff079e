"""`CLAUSEGATE_HOME`: the stored state, the logs, and the locks by which commands share one engine."""

import fcntl
import os
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Literal

from clausegate.cli.output.terminal import warn
from clausegate.core.errors import ConfigError

# `start` is held to start or stop the engine, `engine` by the engine, and `clients` is shared by its users.
# The kernel frees a lock when its process dies, so none can go stale.
LockName = Literal["start", "engine", "clients"]


@dataclass(frozen=True)
class Home:
    path: Path

    @classmethod
    def find(cls) -> "Home":
        if chosen := os.environ.get("CLAUSEGATE_HOME"):
            return cls._open(Path(chosen))
        usual = Path(os.environ.get("XDG_DATA_HOME") or "~/.local/share") / "clausegate"
        try:
            return cls._open(usual)
        except ConfigError:
            home = cls._open(Path(tempfile.gettempdir()) / f"clausegate-{os.getuid()}")
            if home.path.lstat().st_uid != os.getuid() or home.path.is_symlink():
                raise
            warn(f"{usual} is not writable, so state goes to {home.path}. Set CLAUSEGATE_HOME to keep it for good.")
            return home

    @classmethod
    def _open(cls, path: Path) -> "Home":
        home = cls(path.expanduser().absolute())
        try:
            home.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            for folder in (home.run, home.logs):
                folder.mkdir(mode=0o700, exist_ok=True)
            (home.run / "start.lock").open("a").close()
        except OSError as error:
            raise ConfigError(f"CLAUSEGATE_HOME ({home.path}) cannot be written to: {error.strerror}.") from error
        return home

    @property
    def state(self) -> Path:
        return self.path / "state.sqlite"

    @property
    def run(self) -> Path:
        """The folder for locks, caches and temporary files, none of which needs to outlive the engine."""
        return self.path / "run"

    @property
    def address(self) -> Path:
        return self.run / "engine.json"

    @property
    def logs(self) -> Path:
        return self.path / "logs"

    def make_room_for_last_words(self) -> None:
        """A full disk is the likeliest thing to stop the engine, so the room to say so is taken beforehand."""
        (self.run / "last-words").write_bytes(b" " * 2000)

    def leave_last_words(self, reason: str) -> None:
        with suppress(OSError), (self.run / "last-words").open("r+b") as file:
            file.write(reason.encode()[:2000])

    def last_words(self) -> str:
        with suppress(OSError):
            return (self.run / "last-words").read_text("utf-8", "replace").strip()
        return ""

    def lock(self, name: LockName, *, shared: bool = False) -> IO[str]:
        """Wait for a lock. Closing the file frees it."""
        file = (self.run / f"{name}.lock").open("a")
        fcntl.flock(file, fcntl.LOCK_SH if shared else fcntl.LOCK_EX)
        return file

    def try_lock(self, name: LockName) -> IO[str] | None:
        file = (self.run / f"{name}.lock").open("a")
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            file.close()
            return None
        return file

    def is_held(self, name: LockName) -> bool:
        if file := self.try_lock(name):
            file.close()
        return file is None
