import json
import os
import shutil

import pytest

from party_loyalty import write_report

webdriver = pytest.importorskip("selenium.webdriver")

FLAGS = (
    "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"
)


class Page:
    """A report that is open in the browser."""

    def __init__(self, browser, path):
        self.browser, self.path = browser, path

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def run(self, script, *arguments):
        return self.browser.execute_script(script, *arguments)

    def texts(self, selector):
        return self.run(
            "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)", selector
        )

    def text(self, selector):
        return " ".join(" ".join(self.texts(selector)).split())

    def table(self, selector):
        """A dictionary for each row, by heading."""
        script = (
            "return [...arguments[0].rows].map(row => [...row.cells].map(cell => cell.textContent.trim()))"
        )
        headings, *rows = self.run(script, self.find(selector))
        return [dict(zip(headings, row, strict=True)) for row in rows]

    def traces(self, selector):
        """A chart's traces, without those that only serve the legend."""
        traces = self.run("return JSON.stringify(arguments[0].data)", self.find(selector))
        return [trace for trace in json.loads(traces) if trace["x"] != [None]]

    def search(self, words):
        self.find("#search").clear()
        self.find("#search").send_keys(words)

    def click_on(self, selector):
        """With the mouse, since a chart takes its clicks on a layer above its points."""
        target = self.find(selector)
        self.run("arguments[0].scrollIntoView({block: 'center'})", target)
        webdriver.ActionChains(self.browser).move_to_element(target).pause(0.2).click().perform()

    def requests(self):
        events = [json.loads(entry["message"])["message"] for entry in self.browser.get_log("performance")]
        return [e["params"]["request"]["url"] for e in events if e["method"] == "Network.requestWillBeSent"]


@pytest.fixture(scope="session")
def browser():
    binary = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    driver = shutil.which("chromedriver")
    if not (binary and driver):
        pytest.skip("chromium and chromedriver are not both on the PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = binary
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in [*FLAGS.split(), "disable-sync", *(["no-sandbox"] if as_root else [])]:
        options.add_argument(f"--{flag}")
    # Given both paths, selenium downloads nothing.
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chrome:
        yield chrome


@pytest.fixture
def show(browser, tmp_path):
    """Opens a run's report. The test fails if the page logs an error, as it does for a blocked request."""

    def open_report(run, width=1200):
        screen = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        path = write_report(run, tmp_path / "report.html")
        browser.get("about:blank")
        browser.get_log("performance")
        browser.get(path.as_uri())
        return Page(browser, path)

    yield open_report
    assert [entry["message"] for entry in browser.get_log("browser") if entry["level"] == "SEVERE"] == []
