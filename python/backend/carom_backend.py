"""A PEP 517 backend that compiles the command and packs it with the Python package.

Set GOOS and GOARCH to build the wheel of another platform.
"""

import base64
import hashlib
import io
import os
import shutil
import subprocess
import tarfile
import tempfile
import tomllib
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
STEM = f"{PROJECT['name']}-{PROJECT['version']}"

# The binary is static, so it suits any C library. Go needs macOS 12.
PLATFORMS = {
    ("linux", "amd64"): "manylinux_2_17_x86_64.musllinux_1_1_x86_64",
    ("linux", "arm64"): "manylinux_2_17_aarch64.musllinux_1_1_aarch64",
    ("darwin", "amd64"): "macosx_12_0_x86_64",
    ("darwin", "arm64"): "macosx_12_0_arm64",
    ("windows", "amd64"): "win_amd64",
    ("windows", "arm64"): "win_arm64",
}


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    platform, command, binary = _compile()
    sources = sorted(path for path in (ROOT / "python/carom").iterdir() if path.is_file())
    files = {f"carom/{path.name}": path.read_bytes() for path in sources}
    # One copy is the package's own, wherever it is installed; the other goes on the PATH.
    programs = dict.fromkeys([f"carom/bin/{command}", f"{STEM}.data/scripts/{command}"], binary)
    return _pack(wheel_directory, platform, files, programs)


def build_editable(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    """Use the checkout's Python files where they are. The command is compiled once, now."""
    platform, command, binary = _compile()
    bundled = ROOT / "python/carom/bin" / command
    bundled.parent.mkdir(exist_ok=True)
    bundled.unlink(missing_ok=True)
    bundled.write_bytes(binary)
    bundled.chmod(0o755)
    files = {"carom.pth": os.fsencode(ROOT / "python") + b"\n"}
    return _pack(wheel_directory, platform, files, {f"{STEM}.data/scripts/{command}": binary})


def _compile() -> tuple[str, str, bytes]:
    """Return the wheel's platform, and the command's name and content."""
    system, processor = _go("env", "GOOS", "GOARCH").split()
    platform = PLATFORMS.get((system, processor))
    if platform is None:
        raise SystemExit(f"Carom has no wheel for {system} on {processor}")
    command = "carom.exe" if system == "windows" else "carom"
    with tempfile.TemporaryDirectory() as folder:
        _go("build", "-trimpath", "-ldflags=-s -w", "-o", f"{folder}/{command}", "./cmd/carom")
        return platform, command, Path(folder, command).read_bytes()


def _pack(folder: str, platform: str, files: dict[str, bytes], programs: dict[str, bytes]) -> str:
    files = files | programs | _dist_info(platform)
    files[f"{STEM}.dist-info/RECORD"] = _record(files)

    name = f"{STEM}-py3-none-{platform}.whl"
    with zipfile.ZipFile(Path(folder, name), "w") as wheel:
        for path, content in files.items():
            entry = zipfile.ZipInfo(path)
            entry.external_attr = (0o100755 if path in programs else 0o100644) << 16
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    listing = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, encoding="utf-8")
    name = f"{STEM}.tar.gz"
    with tarfile.open(Path(sdist_directory, name), "w:gz") as archive:
        for path in listing.split("\0")[:-1]:
            archive.add(ROOT / path, f"{STEM}/{path}")
        metadata = _metadata()
        entry = tarfile.TarInfo(f"{STEM}/PKG-INFO")
        entry.size = len(metadata)
        archive.addfile(entry, io.BytesIO(metadata))
    return name


def _go(*arguments: str) -> str:
    go = shutil.which("go")
    if go is None:
        raise SystemExit("Building Carom needs Go on the PATH; see https://go.dev/dl")
    environment = os.environ | {"CGO_ENABLED": "0"}
    return subprocess.check_output([go, *arguments], cwd=ROOT, env=environment, text=True)


def _dist_info(platform: str) -> dict[str, bytes]:
    lines = ["Wheel-Version: 1.0", "Generator: carom_backend", "Root-Is-Purelib: false"]
    lines += [f"Tag: py3-none-{tag}" for tag in platform.split(".")]
    return {
        f"{STEM}.dist-info/licenses/NOTICES": _notices(),
        f"{STEM}.dist-info/METADATA": _metadata(),
        f"{STEM}.dist-info/WHEEL": "\n".join([*lines, ""]).encode(),
        f"{STEM}.dist-info/licenses/LICENSE": (ROOT / "LICENSE").read_bytes(),
    }


def _notices() -> bytes:
    """Gather the licences of the Go modules that the binary holds."""
    template = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}"
    modules = set(_go("list", "-deps", "-f", template, "./cmd/carom").splitlines())
    notices = []
    for module in sorted(modules | {f"Go {_go('env', 'GOROOT').strip()}"}):
        name, folder = module.split(" ", 1)
        for path in sorted(Path(folder).iterdir()):
            if path.is_file() and path.name.upper().startswith(("LICEN", "NOTICE", "COPYING")):
                notices.append(f"== {name}: {path.name}\n\n".encode() + path.read_bytes())
    return b"\n".join(notices)


def _metadata() -> bytes:
    lines = [
        "Metadata-Version: 2.4",
        f"Name: {PROJECT['name']}",
        f"Version: {PROJECT['version']}",
        f"Summary: {PROJECT['description']}",
        f"License-Expression: {PROJECT['license']}",
        "License-File: LICENSE",
        f"Requires-Python: {PROJECT['requires-python']}",
        "Description-Content-Type: text/markdown",
        *(f"Requires-Dist: {requirement}" for requirement in PROJECT["dependencies"]),
    ]
    for extra, requirements in PROJECT["optional-dependencies"].items():
        lines.append(f"Provides-Extra: {extra}")
        lines += [f'Requires-Dist: {each}; extra == "{extra}"' for each in requirements]
    return "\n".join([*lines, "", (ROOT / PROJECT["readme"]).read_text("utf-8")]).encode()


def _record(files: dict[str, bytes]) -> bytes:
    lines = []
    for path, content in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=")
        lines.append(f"{path},sha256={digest.decode()},{len(content)}")
    return "\n".join([*lines, f"{STEM}.dist-info/RECORD,,", ""]).encode()
