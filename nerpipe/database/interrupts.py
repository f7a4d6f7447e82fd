"""Let Ctrl-C stop a DuckDB query."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import duckdb


@contextmanager
def interruptible(connection: duckdb.DuckDBPyConnection) -> Iterator[None]:
    """Make Ctrl-C interrupt the connection's query and raise KeyboardInterrupt.

    DuckDB notices Ctrl-C by itself, but it then waits for its threads, and nothing has told them to
    stop.
    """

    def stop(*_: object) -> None:
        with suppress(duckdb.ConnectionException):
            connection.interrupt()
        raise KeyboardInterrupt

    is_ours = threading.current_thread() is threading.main_thread()
    is_ours &= signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if is_ours:
        signal.signal(signal.SIGINT, stop)
    try:
        yield
    except duckdb.InterruptException as error:
        raise KeyboardInterrupt from error
    except RuntimeError as error:  # DuckDB turns a KeyboardInterrupt into this.
        if "interrupted" in str(error):
            raise KeyboardInterrupt from error
        raise
    finally:
        if is_ours:
            signal.signal(signal.SIGINT, signal.default_int_handler)
