"""A fresh Jupyter kernel of this interpreter."""

import os
from pathlib import Path
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager


def kernel_options(scratch: Path) -> dict[str, Any]:
    """Settings for a kernel manager. An installed kernel spec might name another Python."""
    sockets = {"transport": "ipc", "ip": str(scratch / ".kernel")} if os.name == "posix" else {}
    return {"kernel_spec_manager": KernelSpecManager(kernel_dirs=[]), **sockets}
