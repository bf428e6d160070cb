import io
import json
import os
import shutil
from pathlib import Path
from urllib.parse import parse_qs, urlencode, urlsplit

import numpy as np
import pandas as pd
import pytest

from party_loyalty import fit, write_report
from party_loyalty.data_prep import long_votes

webdriver = pytest.importorskip("selenium.webdriver")
ui = pytest.importorskip("selenium.webdriver.support.ui")

FLAGS = (
    "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"
)


class Page:
    """A report that is open in the browser."""

    def __init__(self, browser, path, downloads):
        self.browser, self.path, self.downloads = browser, path, downloads

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def run(self, script, *arguments):
        return self.browser.execute_script(script, *arguments)

    def until(self, condition):
        return ui.WebDriverWait(self.browser, 30, 0.02).until(lambda _: condition())

    def settle(self):
        self.until(lambda: self.run("return document.querySelector('main').ariaBusy") == "false")
        return self

    def open(self, **state):
        """Load the file afresh at an address."""
        self.browser.get("about:blank")
        self.browser.get(f"{self.path.as_uri()}#{urlencode(state, doseq=True)}")
        return self.settle()

    def back(self):
        self.run("document.querySelector('main').ariaBusy = true")  # until the earlier view is drawn
        self.browser.back()
        self.settle()

    def address(self):
        return parse_qs(urlsplit(self.browser.current_url).fragment)

    def each(self, selector, expression):
        """The value of an expression in ``e`` for each element on show."""
        shown = "[...document.querySelectorAll(arguments[0])].filter(e => !e.closest('[hidden]'))"
        return self.run(f"return {shown}.map(e => {expression})", selector)

    def texts(self, selector):
        return [" ".join(text.split()) for text in self.each(selector, "e.textContent")]

    def text(self, selector):
        return " ".join(self.texts(selector))

    def table(self, name):
        """A dictionary for each row, by heading."""
        headings, *rows = self.each(f"#{name}-table tr", "[...e.cells].map(cell => cell.textContent.trim())")
        return [dict(zip(headings, row, strict=True)) for row in rows]

    def points(self, name):
        """The place of each marker in a figure, in pixels."""
        places = self.each(f"#{name}-figure .plot .marker", "e.transform.baseVal[0].matrix")
        return np.array([[place["e"], place["f"]] for place in places])

    def click(self, selector):
        """With the mouse."""
        target = self.find(selector)
        self.run("arguments[0].scrollIntoView({block: 'center'})", target)
        webdriver.ActionChains(self.browser, duration=0).move_to_element(target).click().perform()
        self.settle()

    def press(self, *keys):
        webdriver.ActionChains(self.browser, duration=0).send_keys(*keys).perform()
        self.settle()

    def choose(self, name, value):
        ui.Select(self.find(f"#choose-{name}")).select_by_value(str(value))
        self.settle()

    def search(self, words):
        self.find("#search").clear()
        self.find("#search").send_keys(words)
        return self.texts("#matches-table td a")

    def saved(self, button):
        """The bytes of the file that a button saves."""
        self.click(button)
        kind = button.rpartition(".")[2]
        path = self.until(
            lambda: next((p for p in self.downloads.glob(f"*.{kind}") if p.stat().st_size), None)
        )
        content = path.read_bytes()
        path.unlink()
        return content

    def csv(self, name):
        return pd.read_csv(io.BytesIO(self.saved(f"#{name}-table .csv")))

    def fits(self):
        return self.run("return document.documentElement.scrollWidth <= innerWidth")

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
    """Opens a run's report, or a page. The test fails if that logs an error, as for a blocked request."""
    downloads = tmp_path / "downloads"
    browser.execute_cdp_cmd(
        "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(downloads)}
    )

    def open_report(source, width=1200, **state):
        screen = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        path = source if isinstance(source, Path) else write_report(source, tmp_path / "report.html")
        browser.get_log("performance")
        return Page(browser, path, downloads).open(**state)

    yield open_report
    assert [entry["message"] for entry in browser.get_log("browser") if entry["level"] == "SEVERE"] == []


@pytest.fixture(scope="session")
def small_page(small_run, tmp_path_factory):
    return write_report(small_run, tmp_path_factory.mktemp("small") / "report.html")


@pytest.fixture(scope="session")
def mode():
    return lambda data, prior="random-walk": fit(data, prior, method="mode", progress=False)


@pytest.fixture
def tables(small_chamber):
    """The small chamber's votes and positions, as a user would hold them."""
    votes = long_votes(small_chamber.data)
    positions = votes.query("signal != 0")[["congress", "rollnumber", "party", "signal"]].drop_duplicates()
    return votes.drop(columns="signal"), positions.rename(columns={"signal": "direction"})
