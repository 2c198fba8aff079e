"""Hold screens to axe-core, at two widths. SCREENSHOTS=folder also saves their pictures."""

import os
import re
from importlib.resources import files
from pathlib import Path

from playwright.sync_api import expect

AXE = files("axe_playwright_python").joinpath("axe.min.js").read_text("utf-8")
FAULTS = """async () => (await axe.run({resultTypes: ["violations"], preload: false})).violations
    .filter((each) => ["serious", "critical"].includes(each.impact))
    .flatMap((each) => each.nodes.map((node) => `${each.id}: ${node.html.slice(0, 120)}`))"""
OFF_SCREEN = """() => [...document.querySelectorAll("button, a, input, select")]
    .filter((each) => !each.closest(".frame") && each.getBoundingClientRect().right > innerWidth)
    .map((each) => each.outerHTML)"""
LOOKS = ((1280, "light"), (390, "dark"))
JARGON = re.compile(
    r"(?<!\w)--[a-z]|`|\.yaml|\w=\d| < \d|confidence|similarity|\btier\b|[Ii]ngest|proposal [0-9a-f]{8}"
)


class Walk:
    def __init__(self, page):
        self.page, self.faults = page, []
        page.evaluate(AXE)
        nameless = page.evaluate_handle("document.body.appendChild(document.createElement('button'))")
        assert "button-name: <button></button>" in page.evaluate(FAULTS), "axe-core is not at work"
        nameless.evaluate("(button) => button.remove()")

    def look(self, name, *, why_is_open=False):
        page = self.page
        expect(page.locator(".busy")).to_have_count(0)
        found = [] if why_is_open else JARGON.findall(page.locator("body").inner_text())
        for width, scheme in LOOKS[::-1]:
            page.set_viewport_size({"width": width, "height": 800})
            page.emulate_media(color_scheme=scheme)
            found += [f"at {width}: {fault}" for fault in (*page.evaluate(FAULTS), *page.evaluate(OFF_SCREEN))]
            if page.evaluate("document.documentElement.scrollWidth") > width:
                found.append(f"it scrolls sideways at {width}")
            if folder := os.environ.get("SCREENSHOTS"):
                page.screenshot(path=Path(folder, f"{name}-{width}.png"), full_page=True)
        self.faults += [f"{name}: {fault}" for fault in found]

    def follow(self, name):
        self.page.get_by_role("main").get_by_role("link", name=name).first.click()
