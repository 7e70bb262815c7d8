"""Python and the libraries for Windows, less what the program never loads."""

import hashlib
import json
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from windows.tools import HERE, INSPECTOR, PYTHON_VERSION, ROOT, install_packages, link_copy, remove, run
from windows.wine import Wine

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
SITE = Path("Lib", "site-packages")

# Of conda-forge's Python. Windows 10 has the universal C library, and Python's own needs lie in Library/bin.
_PYTHON_PARTS = [
    "python.exe",
    "pythonw.exe",
    "python3*.dll",
    "vcruntime140*.dll",
    "msvcp140*.dll",
    "zlib.dll",
]
_PYTHON_PARTS += ["Library/bin/ffi*.dll", "Library/bin/lib*.dll", "Library/bin/sqlite3.dll"]
_UNUSED_OF_PYTHON = [
    *(f"Lib/{name}" for name in ("ensurepip", "idlelib", "test", "tkinter", "turtledemo", "venv")),
    *("Lib/site-packages", "**/__pycache__"),
    *(f"DLLs/{name}" for name in ("_tkinter.pyd", "*_test*.pyd", "xxlimited*", "*.ico")),
]
_UNUSED_OF_LIBRARIES = [
    *(f"**/*.{suffix}" for suffix in ("pyi", "pyx", "pxd", "pxi", "lib", "a", "pdb", "whl")),
    *(f"{name}/**/tests" for name in ("llvmlite", "numba", "numpy", "pandas", "pyarrow", "scipy")),
    *(f"pyarrow/{name}" for name in ("include", "src", "*flight*", "*substrait*")),
    *(f"imagecodecs/_{name}.*" for name in ("avif", "heif", "jetraw", "jpegxs", "sz3", "zfp")),
    *(f"shiboken6/{name}" for name in ("include", "lib", "concrt*", "vcamp*", "vccorlib*", "vcomp*")),
    *("numba/np/ufunc/omppool*", "numba/np/ufunc/tbbpool*", "pyqtgraph/examples", "qtawesome/tests"),
    "olefile/olefile2.py",  # For Python 2.
]
# pyqtgraph imports the modules for OpenGL and for tests, though nothing here calls them.
_QT_MODULES = ["Core", "Gui", "OpenGL", "OpenGLWidgets", "Svg", "Test", "Widgets"]
_USED_OF_QT = [
    *("*.py", "support/**/*", "pyside6.abi3.dll", "msvcp140*.dll", "vcruntime140*.dll"),
    *(f"Qt6{name}.dll" for name in _QT_MODULES),
    *(f"Qt{name}.pyd" for name in _QT_MODULES),
    *(f"plugins/*/q{name}.dll" for name in ("windows", "offscreen", "svg", "svgicon", "gif", "ico", "jpeg")),
    *("plugins/styles/*", "translations/qtbase_zh_CN.qm"),
]
# The libraries that every Windows 10 has. Wine has more, and would hide the lack of one such as msvcp140.
_PART_OF_WINDOWS = re.compile(
    r"(api-ms-win-.*|advapi32|authz|bcrypt|bcryptprimitives|comdlg32|crypt32|d3d9|d3d11|d3d12"
    r"|d3dcompiler_47|dbghelp|dwmapi|dwrite|dxgi|gdi32|icuuc|imm32|iphlpapi|kernel32|mpr|mscms|msvcrt"
    r"|ncrypt|netapi32|ntdll|ole32|oleaut32|pdh|powrprof|propsys|psapi|rpcrt4|secur32|setupapi|shell32"
    r"|shlwapi|uiautomationcore|user32|userenv|uxtheme|version|webservices|winhttp|wininet|winmm|ws2_32"
    r"|wtsapi32)\.dll"
)
_LICENSE = re.compile("licen[cs]e|copying|notice", re.IGNORECASE)


def fetch_python(folder: Path) -> Path:
    python = folder / f"python-{PYTHON_VERSION}"
    if not (python / "python.exe").exists():
        source = ["--platform=win-64", "--override-channels", "--channel=conda-forge"]
        run("micromamba", "create", "-qy", "--prefix", python, *source, f"python={PYTHON_VERSION}")
    return python


def prepare_runtime(folder: Path, python: Path, wine: Wine) -> Path:
    """The runtime without the program. It is made anew only when its versions or this file change."""
    recipe = Path(__file__).read_bytes() + (HERE / "versions.txt").read_bytes()
    key = hashlib.sha256(recipe + repr((PYTHON_VERSION, PROJECT["dependencies"])).encode()).hexdigest()[:8]
    runtime = folder / f"runtime-{key}"
    if not runtime.exists():
        remove(folder, "runtime-*")
        draft = folder / "runtime-draft"
        _copy_python(python, draft)
        install_packages(draft / SITE, "--only-binary=:all:", *PROJECT["dependencies"])
        remove(draft / SITE, *_UNUSED_OF_LIBRARIES)
        _keep_only(draft / SITE / "PySide6", _USED_OF_QT)
        _keep_only(draft / SITE / "qtawesome" / "fonts", ["materialdesignicons6-*"])
        _check_links(draft)
        compile_bytecode(draft, draft / "Lib", wine)
        draft.rename(runtime)
    return runtime


def compile_bytecode(runtime: Path, sources: Path, wine: Wine) -> None:
    """Bytecode that is trusted whatever the files' dates, since unpacking a zip changes them."""
    options = ["-q", "-f", "--invalidation-mode=unchecked-hash"]
    wine.check(runtime / "python.exe", "-I", "-B", "-m", "compileall", *options, "-s", runtime, sources)


def gather_licenses(python: Path, runtime: Path, target: Path) -> None:
    """A folder of license texts for each package."""
    for file in (python / "conda-meta").glob("*.json"):
        package = json.loads(file.read_text("utf-8"))
        texts = Path(package["extracted_package_dir"], "info", "licenses")
        libraries = [Path(name).name for name in package["files"] if name.endswith(".dll")]
        is_public_domain = package["license"] == "blessing"  # SQLite.
        if not is_public_domain and any((runtime / name).exists() for name in libraries):
            _copy_texts(texts, target / f"{package['name']}-{package['version']}")
    for record in (runtime / SITE).glob("*.dist-info"):
        _copy_texts(record, target / record.stem)
    [codecs] = target.glob("imagecodecs-*")
    _copy_texts(runtime / SITE / "imagecodecs" / "licenses", codecs)
    # The wheels of Qt and of the icon font leave out the texts that they are used under.
    for name in ("LGPL-3", "GPL-3", "Apache-2.0"):
        shutil.copy(Path("/usr/share/common-licenses", name), target / f"{name}.txt")
    shutil.copy(HERE / "licenses.txt", target / "README.txt")


def _copy_texts(source: Path, target: Path) -> None:
    found = sorted(filter(Path.is_file, source.rglob("*")))
    files = [file for file in found if _LICENSE.search(str(file.relative_to(source.parent)))]
    if not files:
        sys.exit(f"No license text was found in {source}.")
    target.mkdir(parents=True, exist_ok=True)
    for file in files:  # Not in subfolders, where paths would grow too long for Windows.
        name = file.name if not (target / file.name).exists() else f"{file.parent.name}-{file.name}"
        shutil.copyfile(file, target / name)


def _copy_python(python: Path, target: Path) -> None:
    target.mkdir()
    for name in ("DLLs", "Lib"):
        link_copy(python / name, target / name)
    for pattern in _PYTHON_PARTS:
        for file in python.glob(pattern):
            shutil.copy(file, target)
    remove(target, *_UNUSED_OF_PYTHON)


def _keep_only(folder: Path, patterns: list[str]) -> None:
    kept = {path for pattern in patterns for path in folder.glob(pattern)}
    for path in sorted(folder.rglob("*"), reverse=True):  # A folder comes after what it holds.
        if path.is_file() and path not in kept:
            path.unlink()
        elif path.is_dir() and not any(path.iterdir()):
            path.rmdir()


def _check_links(runtime: Path) -> None:
    """Stop if a library needs another that is neither shipped nor part of Windows."""
    binaries = [path for path in runtime.rglob("*") if path.suffix in (".dll", ".pyd", ".exe")]
    listing = subprocess.check_output([INSPECTOR, "-p", *binaries], encoding="latin-1")
    needed = {name.lower() for name in re.findall(r"DLL Name: (\S+)", listing)}
    absent = needed - {path.name.lower() for path in binaries}
    if missing := sorted(name for name in absent if not _PART_OF_WINDOWS.fullmatch(name)):
        sys.exit(f"Needed, but neither shipped nor known as part of Windows: {', '.join(missing)}.")
