from pages import browser, page  # noqa: F401
