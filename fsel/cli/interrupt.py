"""Ctrl-C."""

import os
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

GRACE_SECONDS = 2.0  # for tidying up


@contextmanager
def interruptible() -> Iterator[None]:
    """Make Ctrl-C end the command soon, and without a traceback.

    Python cannot raise while a long query or kernel runs, so a thread hears the signal too, and
    ends the process if need be. That is safe, because the store survives a kill.
    """
    if os.name != "posix" or threading.current_thread() is not threading.main_thread():
        yield
        return
    hear, tell = os.pipe()
    os.set_blocking(tell, False)
    heard = threading.Event()

    def watch() -> None:
        with os.fdopen(hear, "rb", buffering=0) as signals:
            if bytes([signal.SIGINT]) not in iter(lambda: signals.read(1), b""):
                return
            heard.set()
            time.sleep(GRACE_SECONDS)
            if os.isatty(2):
                os.write(2, b"\x1b[?25h\n")  # a progress bar hides the cursor
            os._exit(130)

    threading.Thread(target=watch, daemon=True).start()
    previous = signal.set_wakeup_fd(tell)
    try:
        yield
    except Exception as error:
        if heard.wait(0.02):  # engines wrap the interrupt in errors of their own
            raise KeyboardInterrupt from error
        raise
    finally:
        signal.set_wakeup_fd(previous)
        os.close(tell)
