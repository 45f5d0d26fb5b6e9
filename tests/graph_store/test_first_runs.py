import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from clew.graph_store.first_runs import FirstRuns


def test_only_a_new_text_keeps_others_waiting():
    runs = FirstRuns()

    def enter(query, entered):
        with runs.in_turn(query):
            entered.set()

    same, other, later = (threading.Event() for _ in range(3))
    with ThreadPoolExecutor() as pool:
        with pytest.raises(KeyError), runs.in_turn("a"):
            pool.submit(enter, "a", same)
            pool.submit(enter, "b", other)
            assert other.wait(1)
            assert not same.wait(0.05)
            raise KeyError
        assert same.wait(1)
        with runs.in_turn("a"):
            pool.submit(enter, "a", later)
            assert later.wait(1)
