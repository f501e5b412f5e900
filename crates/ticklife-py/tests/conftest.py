import subprocess
import sys
import textwrap

import pytest


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def start_python():
    """Starts a program in a process of its own, which ends with the test."""
    started = []

    def start(program):
        command = [sys.executable, "-u", "-c", "import ticklife\n" + textwrap.dedent(program)]
        started.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()
