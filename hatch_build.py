"""Compiles the modules that have a .pxd file, where there is a C compiler.

The .py files are the only source. A .pxd adds C types to one; without a compiler it runs as it is.
"""

import os
import shutil
import sys
import tempfile
from contextlib import chdir
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# Annotations stay Python's: `float` must go on meaning any number.
DIRECTIVES = {"language_level": 3, "annotation_typing": False}
# -O3 and debug symbols only make installing slower.
FLAGS = [] if sys.platform == "win32" else ["-O2", "-g0", *["-fno-plt"] * (sys.platform == "linux")]


def translate(types: Path) -> Any:
    """The C extension of the module whose .pxd is `types`, which is relative to the current folder."""
    from Cython.Build import cythonize
    from setuptools import Extension

    source = types.with_suffix(".py")
    extension = Extension(".".join(source.with_suffix("").parts), [str(source)], extra_compile_args=FLAGS)
    # Cython ignores this decorator in a .pxd, and in the .py it would make Cython a dependency.
    if "@cython.no_gc" in types.read_text("utf-8"):
        code = source.read_text("utf-8").replace("\n\n\nclass ", "\n@cython.no_gc\n@cython.cclass\nclass ")
        source.write_text(f"import cython; {code}", "utf-8")
    return cythonize(extension, compiler_directives=DIRECTIVES, quiet=True)[0]


def compile_in(folder: Path) -> list[Path]:
    """Compile the copy of the package in `folder`, and return the extensions made."""
    from setuptools import Distribution

    with chdir(folder):
        modules = [translate(types) for types in sorted(Path().rglob("*.pxd"))]
        builder = Distribution({"ext_modules": modules, "packages": []}).get_command_obj("build_ext")
        builder.build_lib, builder.parallel = "built", os.cpu_count()
        builder.ensure_finalized()
        builder.run()
    return [path for path in (folder / "built").rglob("*") if path.is_file()]


class CompileHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory()
        wanted = os.environ.get("QUESTENGINE_COMPILE")
        if version == "editable" or wanted == "0":
            return
        folder = Path(self._scratch.name)
        shutil.copytree(Path(self.root, "questengine"), folder / "questengine")
        try:
            built = compile_in(folder)
        except Exception as error:  # whatever a missing or broken compiler raises
            if wanted == "1":
                raise
            self.app.display_warning(f"questengine is installed uncompiled, which is slower: {error}")
            return
        build_data["force_include"].update(
            {str(path): path.relative_to(folder / "built").as_posix() for path in built}
        )
        build_data.update(pure_python=False, infer_tag=True)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
