"""Searches on a real Dask cluster, whose workers are processes that talk over loopback."""

import asyncio
import os
import signal
import time

import pytest
from distributed import Client, Future, LocalCluster

from ticklife import Tally, search

SEED, SOUPS = "cluster_", 4000


class Enough(Exception):
    pass


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        processes=True,
        host="127.0.0.1",
        scheduler_port=0,
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
        local_directory=str(tmp_path_factory.mktemp("dask")),
    ) as cluster:
        yield cluster


@pytest.fixture
def client(cluster):
    with Client(cluster) as client:
        client.wait_for_workers(2)
        yield client


@pytest.fixture(scope="module")
def alone():
    return search(SEED, SOUPS)


def tasks_done(client):
    return client.run(lambda dask_worker: dask_worker.state.executed_count)


def test_the_tally_is_that_of_one_process(client, alone):
    before, seen = tasks_done(client), []
    assert search(SEED, SOUPS, client=client, progress=lambda tally: seen.append(tally.soups)) == alone
    assert len(seen) > 4 and seen == sorted(set(seen)) and seen[-1] == SOUPS
    assert all(count > before[worker] for worker, count in tasks_done(client).items())


def test_the_rule_the_grid_and_the_first_soup_reach_the_workers(client):
    options = {"first": 2**60, "rule": "HighLife:T40,40"}
    assert search("o_", 130, client=client, **options) == search("o_", 130, **options)


def test_killing_a_busy_worker_changes_nothing(client, alone):
    processes, killed = client.run(os.getpid), []

    def kill_one(tally):
        busy = [worker for worker, tasks in client.processing().items() if tasks]
        if busy and not killed:
            os.kill(processes[busy[0]], signal.SIGKILL)
            killed.append(busy[0])

    assert search(SEED, SOUPS, client=client, progress=kill_one) == alone
    assert len(killed) == 1 and killed[0] not in client.nthreads()


def test_a_stopped_search_resumes_with_or_without_the_cluster(client, alone):
    def stop(tally):
        if tally.soups >= SOUPS // 10:
            raise Enough

    with pytest.raises(Enough) as caught:
        search(SEED, SOUPS, client=client, checkpoint="a.json", progress=stop)
    saved = Tally.load("a.json")
    assert saved == caught.value.partial and SOUPS // 10 <= saved.soups < SOUPS
    saved.save("b.json")
    assert search(SEED, SOUPS, client=client, checkpoint="a.json") == alone
    assert search(SEED, SOUPS, checkpoint="b.json") == alone


def test_a_timeout_returns_what_has_arrived_and_cancels_the_rest(client):
    tally = search(SEED, 10**15, client=client, timeout=0.5)
    assert tally == sum((search(SEED, each.soups, first=each.first) for each in tally.ranges), search(SEED, 0))
    deadline = time.monotonic() + 60
    while client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks)):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_losing_the_cluster_raises_and_keeps_the_checkpoint(client):
    with pytest.raises(Exception, match="(?i)closed|cancel") as caught:
        search(SEED, 10**15, client=client, checkpoint="a.json", progress=lambda _: client.close())
    assert caught.value.partial == Tally.load("a.json") and caught.value.partial.soups > 0


def test_workers_are_sent_the_rule_of_a_file_that_they_do_not_have(client, tmp_path):
    table = "n_states:3\nneighborhood:vonNeumann\nsymmetries:permute\n1,1,1,1,1,2\n1,0,0,0,0,0\n"
    (folder := tmp_path / "rules").mkdir()
    (folder / "Mine.rule").write_text(f"@RULE Mine\n@TABLE\n{table}")
    options = {"rule": "Mine", "rules": folder, "symmetry": "D2_x"}
    tally = search(SEED, 60, client=client, **options)
    assert tally == search(SEED, 60, **options) and any(code.count("_") == 2 for code in tally.census)


IN_THREADS = {
    "threads_per_worker": 1,
    "processes": False,
    "protocol": "tcp://",
    "host": "127.0.0.1",
    "dashboard_address": None,
    "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0", "dashboard": False},
}


def test_an_asynchronous_client_is_awaited(alone):
    async def main():
        async with LocalCluster(n_workers=1, asynchronous=True, **IN_THREADS) as cluster:
            async with Client(cluster, asynchronous=True) as client:
                return await search(SEED, SOUPS, client=client)

    assert asyncio.run(main()) == alone


def test_an_adaptive_cluster_grows():
    with LocalCluster(n_workers=1, **IN_THREADS) as cluster, Client(cluster) as client:
        cluster.adapt(minimum=1, maximum=2, interval="200ms")

        def progress(_):
            if len(client.nthreads()) > 1:
                raise Enough

        with pytest.raises(Enough):
            search(SEED, 10**10, client=client, progress=progress, timeout=120)


def test_the_timeout_holds_when_a_result_has_left_with_the_last_worker(monkeypatch):
    with LocalCluster(n_workers=1, **IN_THREADS) as cluster, Client(cluster) as client:
        fetch = Future.result

        def after_the_worker_has_left(future, timeout=None):
            assert timeout is not None
            for worker in list(cluster.workers.values()):
                cluster.sync(worker.close)
            return fetch(future, timeout)

        monkeypatch.setattr(Future, "result", after_the_worker_has_left)
        assert search(SEED, SOUPS, client=client, timeout=3).soups == 0
