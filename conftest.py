"""For tests/ and notebooks/ alike."""

import os
import tempfile

import pytest


def pytest_configure(config):
    # nbval must never take a pinned number from a fit that an earlier run left.
    if hasattr(config, "workerinput"):
        return  # the workers of one run share its cache
    cache = tempfile.TemporaryDirectory(prefix="nncourse-cache-")
    config.add_cleanup(cache.cleanup)
    os.environ["NNCOURSE_CACHE"] = cache.name


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.suffix == ".ipynb":
            item.add_marker(pytest.mark.slow)
