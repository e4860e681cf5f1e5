"""A real download: headless Chromium fetching a file from a slow server on loopback."""

import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

CHROMIUM = shutil.which("chromium") if sys.platform == "linux" else None
needs_chromium = pytest.mark.skipif(not CHROMIUM, reason="needs chromium")
_PIECES = 10
_FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    " --disable-component-update --disable-sync --no-proxy-server --password-store=basic"
)


@contextmanager
def chromium_download(folder, name, data, profile, seconds=1.0):
    """Start the download of `data` to `folder/name`, spread over `seconds`, from 127.0.0.1.

    `profile` is Chromium's user data folder. The browser runs until the block ends. Gives an
    event that is set when the last byte has been sent.
    """
    sent = threading.Event()

    class Slow(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "application/octet-stream")
            self.send_header("Content-Disposition", f'attachment; filename="{name}"')
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            step = len(data) // _PIECES + 1
            for start in range(0, len(data), step):
                time.sleep(seconds / _PIECES)
                self.wfile.write(data[start : start + step])
            sent.set()

        def log_message(self, *_):
            pass

    (profile / "Default").mkdir(parents=True, exist_ok=True)
    preferences = {
        "download": {"default_directory": str(folder), "prompt_for_download": False},
        "safebrowsing": {"enabled": False},
    }
    (profile / "Default" / "Preferences").write_text(json.dumps(preferences))
    with ThreadingHTTPServer(("127.0.0.1", 0), Slow) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        command = [
            CHROMIUM,
            *_FLAGS.split(),
            *(["--no-sandbox"] if os.geteuid() == 0 else []),
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",  # Nothing but our server.
            f"--user-data-dir={profile}",
            f"http://127.0.0.1:{server.server_port}/download?token=s3cr3t",
        ]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        browser = subprocess.Popen(command, start_new_session=True, **quiet)
        try:
            yield sent
        finally:
            with suppress(ProcessLookupError):
                os.killpg(browser.pid, signal.SIGKILL)
            browser.wait()
            server.shutdown()
