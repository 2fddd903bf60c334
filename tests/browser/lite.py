"""A JupyterLite site that needs no network, and a web server for it on 127.0.0.1."""

import hashlib
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from packaging.utils import canonicalize_name, parse_wheel_filename

from farkle_widget.lite.site import FOR_THE_GAME, FOR_THE_KERNEL, RUNTIME


def small_pyodide():
    """npm has the runtime and PyPI the wheels, but for Matplotlib's and pandas'. Kept between runs."""
    from jupyterlite_pyodide_kernel.constants import PYODIDE_PYTHON_VERSION, PYODIDE_VERSION

    folder = Path(__file__).parents[2] / ".pytest_cache" / f"pyodide-{PYODIDE_VERSION}"
    if (folder / "pyodide-lock.json").exists():
        return folder
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as name:
        subprocess.run([shutil.which("npm"), "pack", "--silent", f"pyodide@{PYODIDE_VERSION}"], cwd=name, check=True)
        with tarfile.open(next(Path(name).glob("*.tgz"))) as archive:
            lock = json.load(archive.extractfile("package/pyodide-lock.json"))
            for file in RUNTIME:
                (folder / file).write_bytes(archive.extractfile(f"package/{file}").read())
    packages, waiting = {}, [*FOR_THE_KERNEL, *FOR_THE_GAME]
    while waiting:
        name = canonicalize_name(waiting.pop())
        packages[name] = lock["packages"][name]
        waiting += packages[name]["depends"]
    # NumPy publishes WebAssembly wheels only of versions later than Pyodide's.
    wanted = [f"{name}=={entry['version']}" for name, entry in packages.items() if name != "numpy"]
    target = (
        f"--python-version={PYODIDE_PYTHON_VERSION}",
        f"--platform=pyemscripten_{lock['info']['abi_version']}_wasm32",
    )
    download = sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:", *target
    subprocess.run([*download, *wanted, "numpy>=2.6.0rc1"], cwd=folder, check=True)
    for wheel in folder.glob("*.whl"):
        name, version, *_ = parse_wheel_filename(wheel.name)
        digest = hashlib.sha256(wheel.read_bytes()).hexdigest()
        packages[name] |= {"version": str(version), "file_name": wheel.name, "sha256": digest}
    (folder / "pyodide-lock.json").write_text(json.dumps(lock | {"packages": packages}))
    return folder


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def serve_files(folder, handler=Quiet):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def board_frame(page):
    """The front page's frame, once it has something to show."""
    frame = page.wait_for_selector("iframe").content_frame()
    page.wait_for_selector("#waiting", state="hidden")
    return frame
