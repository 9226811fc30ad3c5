"""Drives the viewer of a run's report, on a hierarchy."""

import math
import re

import pytest
from conftest import RADIUS, SIDE, horo
from playwright.sync_api import expect

AWKWARD_NAME = "</script><img src=x onerror=document.title='ran'>"
CURVATURE = 0.5


def seen_from(centre, point):
    return (point - centre) / (1 - centre.conjugate() * point)


def balanced(points):
    """The points as seen from their conformal barycentre, where the picture starts."""
    centre = 0j
    for _ in range(200):
        centre = seen_from(-centre, sum(seen_from(centre, point) for point in points.values()) / len(points))
    return {name: seen_from(centre, point) for name, point in points.items()}


class Report:
    def __init__(self, page, run):
        self.page, self.run = page, run
        rows = [line.split("\t") for line in (run / "embedding.tsv").read_text().splitlines()[1:]]
        self.points = balanced({name: math.sqrt(CURVATURE) * complex(float(x), float(y)) for name, x, y in rows})

    def pixel(self, point):
        canvas = self.page.locator("canvas")
        canvas.scroll_into_view_if_needed()
        box = canvas.bounding_box()
        return box["x"] + SIDE / 2 + RADIUS * point.real, box["y"] + SIDE / 2 - RADIUS * point.imag

    def hover(self, point):
        """The name that the tooltip gives there, and its distance from the centre."""
        expect(self.page.locator(".viewer")).not_to_have_attribute("aria-busy", "true")
        self.page.mouse.move(*self.pixel(point))
        expect(self.page.locator(".tip")).to_be_visible()
        text = self.page.locator(".tip").text_content()
        return text.splitlines()[0], float(re.search(r"([\d.]+) from the centre", text)[1])

    def check_centred_on(self, centre):
        assert self.hover(0j) == (centre, 0)
        root = seen_from(self.points[centre], self.points["root"])
        distance = float(horo("query", self.run, "distance", centre, "root"))
        assert self.hover(root) == ("root", pytest.approx(distance, abs=1e-3))


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("viewer")
    edges = [(branch, "root") for branch in ("fish", "bird", AWKWARD_NAME)]
    edges += [("catfish", "fish"), ("cod", "fish"), ("owl", "bird"), ("wren", "bird")]
    (folder / "tree.tsv").write_text("".join(f"{child}\t{parent}\n" for child, parent in edges))
    settings = [f"data.path={folder / 'tree.tsv'}", "model.dim=2", f"geometry.c={CURVATURE}", "train.epochs=5"]
    horo("run", "hierarchy", *settings, "--out", folder / "run")
    return folder / "run"


@pytest.fixture
def report(page, run):
    page.goto((run / "report.html").as_uri())
    return Report(page, run)


def test_hovering_names_a_point(report):
    for name in ("root", "fish", "bird"):
        radius = 2 * math.atanh(abs(report.points[name])) / math.sqrt(CURVATURE)
        assert report.hover(report.points[name]) == (name, pytest.approx(radius, abs=1e-3))


def test_search_puts_the_exact_name_first_and_centres_on_it(report):
    box = report.page.get_by_label("Find a point")
    box.fill("Fish")
    expect(report.page.locator(".matches button")).to_have_text(["fish", "catfish"])
    box.press("Enter")
    report.check_centred_on("fish")
    box.fill("whale")
    expect(report.page.locator(".matches")).to_have_text("No point has such a name.")


def test_clicking_recentres_by_an_isometry_until_reset(report):
    report.page.mouse.click(*report.pixel(report.points["bird"]))
    report.check_centred_on("bird")
    report.page.get_by_text("Reset").click()
    assert report.hover(report.points["fish"])[0] == "fish"


def test_dragging_keeps_the_point_under_the_pointer(report):
    report.page.mouse.move(*report.pixel(report.points["fish"]))
    report.page.mouse.down()
    report.page.mouse.move(*report.pixel(0.5j), steps=4)
    report.page.mouse.up()
    assert report.hover(0.5j) == ("fish", pytest.approx(2 * math.atanh(0.5) / math.sqrt(CURVATURE), abs=0.02))


def test_names_stay_text(report):
    report.page.get_by_label("Find a point").fill("</script>")
    report.page.get_by_role("button", name=AWKWARD_NAME).click()
    assert report.hover(0j)[0] == AWKWARD_NAME
    assert report.page.locator("img").count() == 0
    assert report.page.title() != "ran"
