"""Makes an installed folder stand alone: bundle.py archive|wheel BUILT_PROGRAM FOLDER

It copies in the libraries that the program takes from a conda environment, with their licences.
A build against the system's libraries has none, and is left as it is.
"""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

# Their code is compiled into ours, so no shared library tells of them.
BUILT_IN = ["cli11", "indicators", "nlohmann_json", "libboost-headers"]
BUILT_IN += ["cuda-cudart-static", "cccl", "nanobind"]
GCC_RUNTIME = {"libstdcxx": "libstdc++", "libgcc": "gcc-libs"}


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def conda_libraries(program: Path) -> dict[str, Path]:
    found = re.findall(r"(\S+) => (/.*) \(0x", output_of("ldd", program))
    paths = {name: Path(path).resolve() for name, path in found}
    return {name: path for name, path in paths.items() if (path.parents[1] / "conda-meta").is_dir()}


def write_notices(libraries: dict[str, Path], folder: Path) -> None:
    prefix = next(iter(libraries.values())).parents[1]
    files = {str(path.relative_to(prefix)) for path in libraries.values()}
    lines = ["tway comes with these libraries, unchanged but for their file and symbol names.", ""]
    for record in sorted(prefix.glob("conda-meta/*.json")):
        package = json.loads(record.read_text())
        name = package["name"]
        if name not in BUILT_IN and files.isdisjoint(package["files"]):
            continue
        info = Path(package["extracted_package_dir"], "info")
        texts = (
            prefix / "share/licenses" / GCC_RUNTIME[name]
            if name in GCC_RUNTIME
            else info / "licenses"
        )
        shutil.copytree(texts, folder / name, dirs_exist_ok=True)
        home = json.loads((info / "about.json").read_text())["home"]
        lines.append(f"{name} {package['version']}: {package['license']}. Source: {home}")
    (folder / "NOTICES").write_text("\n".join(lines) + "\n")


def make_private(libraries: list[Path], binaries: list[Path], scratch: Path) -> None:
    """A Python process may have other versions of the same libraries loaded already.

    Ours get names of their own. So do the C++ runtime's unique symbols, which the loader would
    otherwise share between two runtimes, mixing up the tables of their locales.
    """
    runtime = [library for library in libraries if library.name.startswith("libstdc++")]
    symbols = output_of("readelf", "--dyn-syms", "--wide", *runtime) if runtime else ""
    unique = set(re.findall(r" UNIQUE .* (\w+)@", symbols))
    scratch.write_text("".join(f"{symbol} tway{symbol}\n" for symbol in unique))
    renames = [
        word for old in libraries for word in ("--replace-needed", old.name, f"tway-{old.name}")
    ]
    for binary in binaries:
        output_of("patchelf", "--rename-dynamic-symbols", scratch, binary)
        output_of("patchelf", *renames, binary)
    scratch.unlink()
    for library in libraries:
        output_of("patchelf", "--set-soname", f"tway-{library.name}", library)
        library.rename(library.with_name(f"tway-{library.name}"))


def main() -> None:
    kind, program, folder = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])
    libraries = conda_libraries(program)
    if not libraries and kind == "archive":
        return
    copies = [Path(shutil.copy(path, folder / "lib" / name)) for name, path in libraries.items()]
    ours = [folder / "bin/tway", *folder.glob("lib/libtway*"), *folder.glob("_tway*.so")]
    binaries = [path for path in ours + copies if not path.is_symlink()]
    for binary in binaries:
        output_of("strip", "--strip-unneeded", binary)
        to_libraries = {"lib": "$ORIGIN", "bin": "$ORIGIN/../lib"}.get(
            binary.parent.name, "$ORIGIN/lib"
        )
        output_of("patchelf", "--force-rpath", "--set-rpath", to_libraries, binary)
    if libraries:
        write_notices(
            libraries, folder / ("licenses" if kind == "wheel" else "share/licenses/tway")
        )
    if libraries and kind == "wheel":
        make_private(copies, binaries, folder / "symbols")


if __name__ == "__main__":
    main()
