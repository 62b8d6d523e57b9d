"""report.html in Chromium."""

import csv
import json
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.support.ui import Select, WebDriverWait
from synthetic import ODD_NAMES, make_run

from pqbench.experiments.reporting import write_figures, write_paper
from pqbench.experiments.study.analysis import analyse

pytestmark = [
    pytest.mark.skipif(not shutil.which("chromedriver"), reason="chromedriver is not installed"),
    pytest.mark.xdist_group("browser"),
]
SCRIPT = "</script><img src=x>"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    shape = {"schemes": ("ML-KEM-512", "ML-KEM-768"), "operations": ("ntt", "gen_a", "encaps")}
    results = analyse(make_run(variants=("o3", "lto", "avx2", ODD_NAMES[2], SCRIPT), **shape))
    write_figures("study", results, folder)
    write_paper({"study": results}, folder, folder / "build")
    return folder / "build/report.html", results


@pytest.fixture(scope="module")
def browser(report):
    options = webdriver.ChromeOptions()
    for flag in ("--headless=new", "--no-sandbox", "--disable-dev-shm-usage"):
        options.add_argument(flag)
    options.add_experimental_option("prefs", {"download.default_directory": str(report[0].parent)})
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield driver


@pytest.fixture
def page(browser, report):
    browser.get("about:blank")
    browser.get_log("performance")
    browser.get(report[0].as_uri())
    yield browser
    assert not [entry for entry in browser.get_log("browser") if entry["level"] == "SEVERE"]


def find(page, selector):
    return page.find_elements("css selector", selector)


def until(page, condition):
    return WebDriverWait(page, 60).until(lambda _: condition())


def pick(page, **values):
    for name, value in values.items():
        Select(*find(page, f"select[name={name}]")).select_by_value(value)


def column(page, number):
    return [cell.text for cell in find(page, f"#comparisons td:nth-child({number})")]


def test_it_draws_everything_and_makes_no_request(page, report):
    until(page, lambda: len(find(page, ".bk-Figure")) == 2)
    images = "return [...document.images].map(image => image.naturalWidth)"
    until(page, lambda: all(page.execute_script(images)))
    assert len(page.execute_script(images)) > 3
    events = (json.loads(entry["message"])["message"] for entry in page.get_log("performance"))
    requests = (e["params"] for e in events if e["method"] == "Network.requestWillBeSent")
    urls = {request["request"]["url"] for request in requests}
    assert {url for url in urls if not url.startswith(("blob:", "data:"))} == {report[0].as_uri()}


def test_the_pickers_show_the_results_and_the_address_keeps_them(page, report):
    pick(page, scheme="ML-KEM-512", candidate="lto", operation="gen_a")
    page.get(page.current_url)
    wanted = "scheme == 'ML-KEM-512' and baseline == 'o3' and candidate == 'lto'"
    speedups = report[1].comparisons.query(wanted).set_index("operation")["speedup"]
    shown = dict(zip(column(page, 1), (float(x[:-1]) for x in column(page, 2)), strict=True))
    assert shown == pytest.approx(speedups.to_dict(), rel=0.006)
    assert find(page, "tr.chosen td")[0].text == "gen_a"
    until(page, lambda: len(find(page, ".bk-Figure")) == 2)


def test_the_table_sorts_and_chooses_by_keyboard(page):
    assert column(page, 1) == ["ntt", "encaps", "gen_a"]
    find(page, "[data-sort=operation]")[0].send_keys("\n")
    assert column(page, 1) == ["encaps", "gen_a", "ntt"]
    find(page, "button[value=gen_a]")[0].send_keys("\n")
    assert "operation=gen_a" in page.current_url
    until(page, lambda: len(find(page, ".bk-Figure")) == 2)


def test_names_stay_text_on_the_page_and_in_the_downloads(page, report):
    pick(page, candidate=SCRIPT)
    assert SCRIPT in find(page, "#answer")[0].text
    for button in ("#download-all", "[data-download='gains.csv']"):
        find(page, button)[0].send_keys("\n")
    saved = [report[0].parent / name for name in ("comparisons.csv", "gains.csv")]
    until(page, lambda: all(path.exists() for path in saved))
    rows = list(csv.DictReader(saved[0].read_text().splitlines()))
    assert {SCRIPT, "'" + ODD_NAMES[2]} <= {row["candidate"] for row in rows}
    assert saved[1].read_bytes() == (report[0].parents[1] / "gains.csv").read_bytes()


def test_it_fits_a_phone(page):
    screen = {"width": 390, "height": 800, "deviceScaleFactor": 1, "mobile": True}
    page.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
    page.refresh()
    until(page, lambda: len(find(page, ".bk-Figure")) == 2)
    page.execute_script("document.querySelectorAll('details').forEach(d => d.open = true)")
    assert page.execute_script("return document.documentElement.scrollWidth") <= 390
    page.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
