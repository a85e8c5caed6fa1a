import os

import pytest
from lab import BROWSER, Workbench, browser_page, jupyterlab


@pytest.fixture(scope="session")
def workbench(tmp_path_factory):
    """One server, browser and kernel for all simulators, in the narrowest window that they promise."""
    if BROWSER is None and not os.environ.get("CI"):
        pytest.skip("no Chromium or Chrome found")
    folder = tmp_path_factory.mktemp("workbench")
    with jupyterlab(folder) as address, browser_page(width=800) as page:
        yield Workbench(page, address, folder)


@pytest.fixture
def simulate(workbench):
    return workbench.simulate
