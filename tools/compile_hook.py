"""The build hook of `make wheel`, which adds the modules that pyproject.toml lists, as mypyc compiles them.

It works on a copy, because an extension module left in the source would hide every later edit of its `.py` file.
"""

import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# The group's name is that of the library with all the compiled code, `gamehall__mypyc`.
_SETUP = """
import sys
from mypyc.build import mypycify
from setuptools import setup

extensions = mypycify(sys.argv[1:], group_name="gamehall", debug_level="0")
setup(ext_modules=extensions, packages=[], script_args=["--quiet", "build_ext", "--build-lib=built", "--parallel=4"])
"""


class CompileHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        self._scratch = TemporaryDirectory(prefix="gamehall-mypyc-")
        folder = Path(self._scratch.name)
        self._copy_packages(folder)
        self._compile(folder)
        for extension in (folder / "built").rglob(f"*{sysconfig.get_config_var('EXT_SUFFIX')}"):
            build_data["force_include"][str(extension)] = str(extension.relative_to(folder / "built"))
        build_data.update(pure_python=False, infer_tag=True)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if version != "editable":
            self._scratch.cleanup()

    def _copy_packages(self, folder: Path) -> None:
        for file in self.build_config.builder.recurse_included_files():
            copy = folder / file.distribution_path
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file.path, copy)

    def _compile(self, folder: Path) -> None:
        files = [f"{module.replace('.', '/')}.py" for module in self.config["modules"]]
        # A type error in a module that stays interpreted is for `make lint` to report.
        options = [f"--config-file={Path(self.root, 'pyproject.toml')}", "--follow-imports=silent"]
        if subprocess.run([sys.executable, "-P", "-c", _SETUP, *options, *files], cwd=folder).returncode:
            sys.exit("The modules did not compile. Besides mypyc, that needs a C compiler and Python's header files.")
