from tests.browser.conftest import browse, chromium, site  # noqa: F401 (fixtures)
