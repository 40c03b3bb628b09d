import signal
import threading

import pytest

from fsel.models.logistic import Fit, fit_many
from fsel.solver import block
from tests.support.solver import make


@pytest.fixture
def interruptible():
    """Make SIGINT raise KeyboardInterrupt, even if it is ignored, as under `nohup` or `&`."""
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, inherited)


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_stops_every_thread(threads, monkeypatch, interruptible):
    once = threading.Lock()

    def endless(x, state, epoch, *_):
        if once.acquire(blocking=False):
            signal.raise_signal(signal.SIGINT)
        return epoch

    monkeypatch.setattr(block, "run_epochs", endless)
    with pytest.raises(KeyboardInterrupt):
        fit_many(*make(0), [Fit()] * 40, threads=threads)
    for thread in threading.enumerate():
        if thread.name.startswith("fsel"):
            thread.join(60)
            assert not thread.is_alive()
