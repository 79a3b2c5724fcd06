"""Build gensim and install it for the Python that runs this. Needs C and C++ compilers.

gensim 4.4.0 has no wheels for Python 3.14, and its source archive holds C from a Cython that is too
old to compile there. With that C deleted, its build translates the Cython sources afresh.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

VERSION = "4.4.0"
"""The edits below are for this release."""

# The archive lacks the Cython source of one module, so its C is kept, and held to public calls.
_INTERNALS = (
    "FAST_PYCALL",
    "FAST_THREAD_STATE",
    "USE_DICT_VERSIONS",
    "USE_EXC_INFO_STACK",
    "USE_PYLONG_INTERNALS",
    "USE_UNICODE_INTERNALS",
)
_SETTINGS = "".join(f"#define CYTHON_{name} 0\n" for name in _INTERNALS)
_RESTORING = "\n        PyObject *tmp_type, *tmp_value, *tmp_tb;"
_EDITS = {
    "gensim/similarities/fastss.c": {
        '#include "Python.h"': f'{_SETTINGS}#include "Python.h"',
        "#if CYTHON_COMPILING_IN_PYPY" + _RESTORING: "#if 1" + _RESTORING,
        "is_little, !is_unsigned);": "is_little, !is_unsigned, 1);",
    },
    "setup.py": {
        "if use_cython:": "if use_cython and 'fastss' not in source:",
        "import numpy\n": f"import numpy\n        self.parallel = {os.cpu_count()}\n",
    },
}


def pip(*arguments: str) -> None:
    if subprocess.run([sys.executable, "-m", "pip", "--quiet", *arguments]).returncode:
        sys.exit("gensim was not installed. Its build needs PyPI, and C and C++ compilers.")


def mend(source: Path) -> None:
    for cython in source.rglob("*.pyx"):
        for suffix in (".c", ".cpp"):
            cython.with_suffix(suffix).unlink(missing_ok=True)
    for name, edits in _EDITS.items():
        text = (source / name).read_text("utf-8")
        for old, new in edits.items():
            text = text.replace(old, new)
        (source / name).write_text(text, "utf-8")


def main() -> None:
    wanted = (Path(__file__).parent.parent / ".python-version").read_text().strip()
    if not sys.version.startswith(f"{wanted}."):
        sys.exit(f"wsi-assets needs Python {wanted}, and this is {sys.version.split()[0]}.")
    found = subprocess.run([sys.executable, "-c", "import gensim"], capture_output=True)
    if found.returncode == 0:
        return
    print("Compiling gensim, which takes about a minute.", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        pip("download", "--no-deps", "--no-binary=gensim", f"--dest={folder}", f"gensim=={VERSION}")
        source = Path(folder, f"gensim-{VERSION}")
        shutil.unpack_archive(f"{source}.tar.gz", folder)
        mend(source)
        pip("install", str(source))


if __name__ == "__main__":
    main()
