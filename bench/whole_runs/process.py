"""Runs one program and measures it."""

import os
import subprocess
import tempfile
import threading
import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Finished:
    status: int
    output: str
    """Standard output and standard error together."""
    seconds: float
    cpu_seconds: float
    megabytes: float
    """Linux counts the spawning process too, so this never reads below about 25."""

    @property
    def complaint(self) -> str:
        last_line = self.output.strip().rpartition("\n")[2]
        ending = f"signal {-self.status}" if self.status < 0 else f"exit {self.status}"
        return f"{ending}: {last_line}" if last_line else ending


def run(command: list[str], timeout: float) -> Finished:
    with tempfile.TemporaryFile() as output:
        # The watchdog starts first, to keep the cost of a new thread out of a short run's time.
        running: list[subprocess.Popen[bytes]] = []
        watchdog = threading.Timer(timeout, lambda: running[0].kill())
        watchdog.start()
        try:
            start = time.perf_counter()
            child = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=output, stderr=output
            )
            running.append(child)
            _, status, usage = os.wait4(child.pid, 0)
            seconds = time.perf_counter() - start
            child.returncode = os.waitstatus_to_exitcode(status)
        finally:
            watchdog.cancel()
            for started in running:
                started.kill()
        output.seek(0)
        text = output.read().decode(errors="replace")
    if seconds >= timeout:
        text += f"\nstopped after {timeout:.0f} s"
    cpu_seconds = usage.ru_utime + usage.ru_stime
    return Finished(child.returncode, text, seconds, cpu_seconds, usage.ru_maxrss * 1024 / 1e6)
