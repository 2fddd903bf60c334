"""Wheels made from what is installed, so that a site runs these very versions and needs no package index."""

import importlib.metadata
import importlib.util
import zipfile
from pathlib import Path

LEFT_OUT = {".pyc", ".so", ".pyd"}  # psygnal's compiled modules only speed up its Python ones.
WHEEL = "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def repack(name: str, folder: Path) -> Path:
    """`name` is that of both a pure Python distribution and its package."""
    installed, spec = importlib.metadata.distribution(name), importlib.util.find_spec(name)
    assert spec and spec.origin
    package, stem = Path(spec.origin).parent, f"{name}-{installed.version}"
    folder.mkdir(exist_ok=True)
    path = folder / f"{stem}-py3-none-any.whl"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as wheel:
        for file in sorted(package.rglob("*.*")):
            # The site has its own copy of the lessons, and the solutions must not be published.
            if file.suffix not in LEFT_OUT and not file.is_relative_to(package / "notebooks"):
                wheel.write(file, file.relative_to(package.parent))
        for listed in installed.files or ():
            if listed.parts[0].endswith(".dist-info") and listed.name.startswith(("METADATA", "LICENSE")):
                wheel.writestr(f"{stem}.dist-info/{'/'.join(listed.parts[1:])}", listed.read_binary())
        wheel.writestr(f"{stem}.dist-info/WHEEL", WHEEL)
    return path
