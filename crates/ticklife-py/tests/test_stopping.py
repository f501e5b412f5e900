"""The GIL, Ctrl-C, limits and crashes. The work here would never end by itself, so no test depends on speed."""

import concurrent.futures
import signal
import time
from pathlib import Path

import pytest

from ticklife import Tally, load, search

# A thread sends Ctrl-C during the call, which it can do only if the GIL is free.
INTERRUPTED = """
    import os, signal, threading
    signal.signal(signal.SIGINT, signal.default_int_handler)
    soup = ticklife.load("random:512x512", rule="B34/S34", edges="wrap")
    threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
    try:
        {call}
    except KeyboardInterrupt as error:
        print({then}, ticklife.load("acorn").advance(5206).population)
"""


@pytest.mark.parametrize(
    "call, then",
    [
        ("soup.advance(10**15)", "error.partial == soup.advance(error.partial.generation)"),
        ("ticklife.identify(soup, generations=10**15)", "True"),
        ("soup.render('a.png', generations=10**15)", "os.listdir() == []"),
        ("os.mkfifo('pipe'); ticklife.load('pipe')", "True"),
        ("ticklife.search('i_', 10**15)", "error.partial == ticklife.search('i_', error.partial.soups)"),
        ("ticklife.search('i_', 10**15, checkpoint='c')", "error.partial == ticklife.Tally.load('c')"),
    ],
)
def test_ctrl_c_stops_a_call(start_python, call, then):
    assert start_python(INTERRUPTED.format(call=call, then=then)).communicate(timeout=120)[0] == "True 633\n"


def test_a_timeout_leaves_a_whole_generation():
    soup = load("random:256x256", rule="B34/S34", edges="wrap")
    with pytest.raises(TimeoutError, match="limit on time") as caught:
        soup.advance(10**15, timeout=0.05)
    assert caught.value.partial.advance(5) == soup.advance(caught.value.partial.generation + 5)


def test_a_timeout_also_stops_the_drawing_of_an_animation():
    with pytest.raises(TimeoutError, match="limit on time"):
        load("random:50x50", edges="wrap").render("a.gif", generations=4000, every=1, cell=38, timeout=0.5)
    assert not Path("a.gif").exists()


def test_a_limit_on_memory_leaves_a_whole_generation():
    seeds = load("acorn", rule="B2/S")
    with pytest.raises(MemoryError, match="limit") as caught:
        seeds.advance(10**9, memory=1 << 20, engine="tiles")
    assert caught.value.partial == seeds.advance(caught.value.partial.generation) != seeds


def test_threads_can_share_a_universe():
    start = load("acorn").advance(10)
    with concurrent.futures.ThreadPoolExecutor(4) as threads:
        found = list(threads.map(start.advance, range(200)))
    assert found == [load("acorn").advance(10 + generations) for generations in range(200)]


def test_a_forked_process_gets_threads_of_its_own(start_python):
    program = """
        import multiprocessing, warnings
        warnings.simplefilter("ignore", DeprecationWarning)
        def run(seed):
            return ticklife.search(seed, 20, threads=2)
        here = run("f_")
        with multiprocessing.get_context("fork").Pool(1) as pool:
            print(pool.apply_async(run, ["f_"]).get(60) == here)
    """
    assert start_python(program).communicate(timeout=120)[0] == "True\n"


def test_a_killed_search_resumes(start_python):
    process = start_python("ticklife.search('k_', 10**15, threads=1, checkpoint='k.json')")
    while not (Path("k.json").exists() and Tally.load("k.json").soups):
        assert process.poll() is None
        time.sleep(0.05)
    process.kill()
    assert process.wait() == -signal.SIGKILL
    soups = Tally.load("k.json").soups + 50
    assert search("k_", soups, checkpoint="k.json") == search("k_", soups)
