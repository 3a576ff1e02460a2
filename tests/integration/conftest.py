from pages import browser, page  # noqa: F401
from touch import use  # noqa: F401
