"""Make report.png: the top of the default model's report on the example interview.

python docs/screenshot.py      (needs the `dev` extra, and chromium on PATH)
"""

import io
import shutil
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

import heedful

DOCS = Path(__file__).parent
WIDTH = 1000
LAST_SHOWN = "#evidence li:nth-child(-n + 4)"


def screenshot(html: str, chromium: str) -> bytes:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": WIDTH, "height": 1400}, device_scale_factor=1.5)
        page.set_content(html)
        bottom = page.locator(LAST_SHOWN).last.evaluate("row => row.getBoundingClientRect().bottom")
        return page.screenshot(clip={"x": 0, "y": 0, "width": WIDTH, "height": bottom - 1})


if __name__ == "__main__":
    chromium = shutil.which("chromium") or sys.exit("Install Chromium, and put it on PATH as `chromium`.")
    png = screenshot(heedful.report(DOCS.parent / "examples" / "interview.txt"), chromium)
    picture = Image.open(io.BytesIO(png)).convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE, kmeans=2)
    picture.save(DOCS / "report.png", optimize=True)
