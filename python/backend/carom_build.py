"""Builds the package for pip (PEP 517). It needs the system's packages, and nothing from a package index."""

from __future__ import annotations

import base64
import hashlib
import io
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tomllib
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
STEP_READER = "libexec/carom/carom-step"


def _version() -> str:
    return str(re.findall(r"^project\(carom VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text("utf-8"), re.M)[0])


def _metadata() -> bytes:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    fields = [
        "Metadata-Version: 2.1",
        f"Name: {project['name']}",
        f"Version: {_version()}",
        f"Summary: {project['description']}",
        f"Requires-Python: {project['requires-python']}",
        *(f"Requires-Dist: {requirement}" for requirement in project["dependencies"]),
    ]
    return "".join(field + "\n" for field in fields).encode()


def _compile() -> Path:
    """The folder stays, so that installing again compiles only what has changed."""
    build = ROOT / "build" / f"wheel-{sys.implementation.cache_tag}"
    configure = ["cmake", "--fresh", "-S", str(ROOT), "-B", str(build), "-G", "Ninja", "-DCAROM_TESTS=OFF"]
    configure += [f"-DPython_EXECUTABLE={sys.executable}", "-DCMAKE_REQUIRE_FIND_PACKAGE_Python=ON"]
    configure += ["-DCMAKE_REQUIRE_FIND_PACKAGE_pybind11=ON"]
    if not shutil.which("cmake") or subprocess.run(configure).returncode != 0:
        listing = ["bash", "-c", 'source .ci/packages.sh; echo "${carom_packages[*]}"']
        packages = subprocess.run(listing, cwd=ROOT, stdout=subprocess.PIPE, text=True).stdout
        sys.exit(f"The build could not be set up. On Debian, first run:\n  sudo apt install {packages}")
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(len(os.sched_getaffinity(0)))
    subprocess.run(["cmake", "--build", str(build), "--parallel", jobs, "--target", "carom_python"], check=True)
    return build


def pack_wheel(build: Path, folder: Path) -> str:
    """Writes the wheel of a finished build into `folder`, and gives its name."""
    module = "_core" + sysconfig.get_config_var("EXT_SUFFIX")
    files = {f"carom/{file.name}": file for file in sorted((ROOT / "python/carom").iterdir()) if file.is_file()}
    programs = {f"carom/{module}": build / "lib/python/carom" / module}
    if (build / STEP_READER).exists():
        programs[f"carom/{STEP_READER}"] = build / STEP_READER

    python = "cp" + sysconfig.get_config_var("py_version_nodot")
    tag = f"{python}-{python}{sys.abiflags}-{re.sub('[-.]', '_', sysconfig.get_platform())}"
    info = f"carom-{_version()}.dist-info"
    contents = {name: file.read_bytes() for name, file in (files | programs).items()}
    contents[f"{info}/METADATA"] = _metadata()
    contents[f"{info}/WHEEL"] = f"Wheel-Version: 1.0\nGenerator: carom\nRoot-Is-Purelib: false\nTag: {tag}\n".encode()
    record = ""
    for name, content in contents.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
        record += f"{name},sha256={digest},{len(content)}\n"
    contents[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode()

    wheel = f"carom-{_version()}-{tag}.whl"
    with zipfile.ZipFile(folder / wheel, "w") as archive:
        for name, content in contents.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if name in programs else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return wheel


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    return pack_wheel(_compile(), Path(wheel_directory))


def prepare_metadata_for_build_wheel(metadata_directory: str, config_settings: object = None) -> str:
    """Lets pip see to the dependencies before the long build."""
    info = Path(metadata_directory, f"carom-{_version()}.dist-info")
    info.mkdir()
    (info / "METADATA").write_bytes(_metadata())
    return info.name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    """The files that git tracks."""
    stem = f"carom-{_version()}"
    tracked = subprocess.run(["git", "ls-files", "-z"], cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout
    with tarfile.open(Path(sdist_directory, f"{stem}.tar.gz"), "w:gz") as archive:
        for name in os.fsdecode(tracked).split("\0")[:-1]:
            archive.add(ROOT / name, f"{stem}/{name}")
        entry = tarfile.TarInfo(f"{stem}/PKG-INFO")
        entry.size = len(_metadata())
        archive.addfile(entry, io.BytesIO(_metadata()))
    return f"{stem}.tar.gz"
