"""Turn the ways of asking a process to stop into one callback on the loop."""

import asyncio
import os
import signal
import threading
from collections.abc import Callable
from contextlib import suppress


def on_stop_signal(stop: Callable[[], None]) -> None:
    loop = asyncio.get_running_loop()
    numbers = [signal.SIGINT, signal.SIGTERM]
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup
        numbers.append(signal.SIGHUP)
    if hasattr(signal, "SIGBREAK"):  # Ctrl-Break, on Windows
        numbers.append(signal.SIGBREAK)
    for number in numbers:
        try:
            loop.add_signal_handler(number, stop)
        except NotImplementedError:  # Windows
            signal.signal(number, lambda *_: _call_from_outside(loop, stop))
            # Or a busy loop's wake-up socket can make Ctrl-C print a traceback.
            signal.set_wakeup_fd(signal.set_wakeup_fd(-1), warn_on_full_buffer=False)


def on_input_closed(stop: Callable[[], None]) -> None:
    """A pipe from the parent closes however the parent dies, even by SIGKILL."""
    loop = asyncio.get_running_loop()

    def watch() -> None:
        with suppress(OSError):
            while os.read(0, 4096):
                pass
        _call_from_outside(loop, stop)

    threading.Thread(target=watch, daemon=True).start()


def _call_from_outside(loop: asyncio.AbstractEventLoop, stop: Callable[[], None]) -> None:
    with suppress(RuntimeError):  # the loop has closed already
        loop.call_soon_threadsafe(stop)
