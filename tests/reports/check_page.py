"""Opens a report with findings in Chromium, light and dark, and checks what a reader would see.

usage: check_page.py OUT [PICTURE.png]
"""
import json
import os
import pathlib
import shutil
import sys

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

# The lowest WCAG contrast of any text on the page against the background behind it.
LOWEST_CONTRAST = """
const luminance = color => {
  const [r, g, b] = color.match(/[\\d.]+/g).map(v => v / 255)
      .map(v => v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4);
  return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
};
const behind = element => {
  const color = getComputedStyle(element).backgroundColor;
  return color == 'rgba(0, 0, 0, 0)' ? behind(element.parentElement) : color;
};
return Math.min(...[...document.querySelectorAll('span, td, th, p, pre, h2')].map(element => {
  const ratio = luminance(getComputedStyle(element).color) / luminance(behind(element));
  return Math.max(ratio, 1 / ratio);
}));
"""


def start_browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ("headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync",
                 "disable-background-networking", "disable-component-update", "hide-scrollbars"):
        options.add_argument("--" + flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


def emulate(browser, scheme, width):
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia",
                            {"features": [{"name": "prefers-color-scheme", "value": scheme}]})
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                            {"width": width, "height": 860, "deviceScaleFactor": 1, "mobile": False})


def check_looks(browser):
    backgrounds = set()
    for scheme, width in (("dark", 380), ("light", 1000)):
        emulate(browser, scheme, width)
        assert browser.execute_script(LOWEST_CONTRAST) >= 4.5, f"text is faint in {scheme}"
        assert browser.execute_script("return document.documentElement.scrollWidth") <= width
        body = browser.find_element(By.TAG_NAME, "body")
        backgrounds.add(body.value_of_css_property("background-color"))
    assert len(backgrounds) == 2, "light and dark look the same"


def check_content(browser, folder):
    def select(selector):
        return browser.find_elements(By.CSS_SELECTOR, selector)

    findings = json.loads((folder / "report.json").read_bytes())["findings"]
    assert len(select(".finding")) == len(findings) > 0
    assert select(".histograms i") and select(".map"), "a chart is missing"
    assert not select("script, link, img, [src]"), "the page needs another file"

    select(".matrix td.fail a")[0].click()
    card = select(".finding:target")[0]
    finding = findings[int(card.get_attribute("id").split("-")[1]) - 1]
    if not card.get_attribute("open"):
        select(":target > summary")[0].click()
    select(":target .command")[0].click()
    assert browser.execute_script("return getSelection().toString()").strip() == finding["replay"]
    select(":target .case summary")[0].click()
    shown = json.loads(select(":target .case pre")[0].text)
    assert shown == json.loads((folder / finding["case"]).read_bytes())


def main(folder, picture=None):
    with start_browser() as browser:
        browser.get((folder / "report.html").as_uri())
        check_looks(browser)
        if picture:
            browser.save_screenshot(picture)
        check_content(browser, folder)


main(pathlib.Path(sys.argv[1]).resolve(), *sys.argv[2:])
