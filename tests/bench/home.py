"""tidings in a scratch home, and what a command there costs."""

import os
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

from bench.terminal import Terminal


class Cost(NamedTuple):
    wall: float
    cpu: float
    mebibytes: float


class Home:
    def __init__(self, binary: str, folder: str | Path) -> None:
        self.binary, self.path = binary, Path(folder)
        self.env = {"HOME": str(folder), "PATH": os.environ["PATH"], "LANG": "C.UTF-8", "TZ": "UTC"}
        self.store = self.path / ".local/share/tidings"
        self.rules = self.path / ".config/tidings/rules"

    def run(self, *args: str | Path) -> Cost:
        """GNU time starts it, as a child's peak memory would include that of Python."""
        report, began = self.path / "cost", time.perf_counter()
        subprocess.run(["time", "-o", report, "-f", "%U %S %M", self.binary, *args], env=self.env, check=True,
                       stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        wall = time.perf_counter() - began
        user, system, kibibytes = map(float, report.read_text().split())
        return Cost(wall, user + system, kibibytes / 1024)

    def output(self, *args: str) -> str:
        return subprocess.check_output([self.binary, *args], env=self.env, text=True)

    def reader(self, *args: str) -> Terminal:
        return Terminal([self.binary, *args], self.env, self.path)


def cpu_seconds(pid: int) -> float:
    """Of a running process."""
    ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")
