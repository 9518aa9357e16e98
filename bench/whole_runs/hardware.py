"""Describes the machine that the figures come from."""

import os
import platform
import shutil
import subprocess
from pathlib import Path


def cpu_field(name: str) -> str:
    for line in Path("/proc/cpuinfo").read_text().splitlines():
        key, _, value = line.partition(":")
        if key.strip() == name:
            return value.strip()
    return ""


def gpus() -> list[str]:
    if shutil.which("nvidia-smi") is None:
        return []
    query = ["nvidia-smi", "--query-gpu=name", "--format=csv,noheader"]
    answer = subprocess.run(query, capture_output=True, text=True, check=False)
    return answer.stdout.splitlines() if answer.returncode == 0 else []


def describe() -> str:
    flags = cpu_field("flags").split()
    vectors = [name for flag, name in [("avx512f", "AVX-512"), ("avx2", "AVX2")] if flag in flags]
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return ", ".join(
        [
            cpu_field("model name") or platform.machine(),
            *vectors[:1],
            f"{len(os.sched_getaffinity(0))} cores",
            f"{memory / 2**30:.0f} GiB",
            *(gpus() or ["no GPU"]),
        ]
    )
