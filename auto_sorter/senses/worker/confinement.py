"""The limits that a worker puts on itself and on the programs that it starts."""

import os
import sys
from typing import NoReturn

MEMORY_LIMIT_BYTES = 2**30

if sys.platform == "win32":
    import ctypes
    import faulthandler

    class _JobLimits(ctypes.Structure):
        """JOBOBJECT_EXTENDED_LIMIT_INFORMATION"""

        _fields_ = (
            ("time_limits", ctypes.c_int64 * 2),
            ("flags", ctypes.c_uint32),
            ("working_set", ctypes.c_size_t * 2),
            ("active_processes", ctypes.c_uint32),
            ("affinity", ctypes.c_size_t),
            ("priority_and_scheduling", ctypes.c_uint32 * 2),
            ("io_counters", ctypes.c_uint64 * 6),
            ("process_memory", ctypes.c_size_t),
            ("job_memory_and_peaks", ctypes.c_size_t * 3),
        )

    def confine() -> None:
        """Join a job that caps memory and ends its other members when this process ends."""
        limit_process_memory, no_crash_dialog, kill_on_close = 0x100, 0x400, 0x2000
        extended_limits = 9
        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = ctypes.c_void_p
        job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
        limits = _JobLimits(
            flags=limit_process_memory | no_crash_dialog | kill_on_close,
            process_memory=MEMORY_LIMIT_BYTES,
        )
        size = ctypes.sizeof(limits)
        kernel.SetInformationJobObject(job, extended_limits, ctypes.byref(limits), size)
        kernel.AssignProcessToJobObject(job, ctypes.c_void_p(-1))  # -1 is this process.

    def end_in(seconds: float) -> None:
        """End this process then, whatever it is doing. 0 calls that off."""
        if seconds:
            faulthandler.dump_traceback_later(seconds, exit=True, file=2)
        else:
            faulthandler.cancel_dump_traceback_later()

    def end_with_children() -> NoReturn:
        os._exit(0)

else:
    import contextlib
    import resource
    import signal

    def confine() -> None:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A dump would hold the document.
        # Refused if a lower limit is already in force, and on macOS.
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT_BYTES, MEMORY_LIMIT_BYTES))
        signal.signal(signal.SIGALRM, signal.SIG_DFL)

    def end_in(seconds: float) -> None:
        signal.setitimer(signal.ITIMER_REAL, seconds)

    def end_with_children() -> NoReturn:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(os.getpid(), signal.SIGKILL)  # The worker leads a group of its own.
        os._exit(0)
