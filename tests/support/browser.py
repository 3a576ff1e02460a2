"""Headless Chromium and Firefox."""
import os
import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.firefox.service import Service as FirefoxService
from selenium.webdriver.remote.webdriver import WebDriver
from selenium.webdriver.support.wait import WebDriverWait


def chromium() -> webdriver.Chrome:
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    flags = ("headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update "
             "disable-sync disable-dev-shm-usage window-size=1400,1000").split()
    for flag in flags + ["no-sandbox"] * (os.geteuid() == 0):
        options.add_argument("--" + flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


def firefox(geckodriver: str) -> webdriver.Firefox:
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr")
    options.add_argument("-headless")
    # Nothing but files is opened, so its own services need no network.
    for name, value in {"network.dns.disabled": True, "network.connectivity-service.enabled": False,
                        "network.captive-portal-service.enabled": False}.items():
        options.set_preference(name, value)
    browser = webdriver.Firefox(service=FirefoxService(geckodriver, log_path=os.devnull), options=options)
    browser.set_window_size(1400, 1000)
    return browser


def visit(browser: WebDriver, address: str) -> None:
    browser.get("about:blank")
    browser.get(address)
    WebDriverWait(browser, 120, 0.01).until(lambda _: browser.find_elements("css selector", "#content section"))
