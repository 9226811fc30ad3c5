"""Drives the viewer on maps: their colours, their radial view, and 200,000 points."""

import random
import re

import pytest
from conftest import SIDE, horo
from playwright.sync_api import expect

AWKWARD_COLUMN = "<img src=x>"


def open_map(page, folder, rows, *settings):
    draw = random.Random(0)
    lines = [f"cell{row},{row % 4 * 3 + draw.random():.5f},{draw.random():.5f},{'abcd'[row % 4]},day {row % 2}\n"
             for row in range(rows)]
    (folder / "rows.csv").write_text(f"name,x,y,kind,{AWKWARD_COLUMN}\n" + "".join(lines))
    horo("run", "map", f"data.path={folder / 'rows.csv'}", "data.label=kind", f"data.ignore=['{AWKWARD_COLUMN}']",
         *settings, "--out", folder / "run")
    page.goto((folder / "run/report.html").as_uri())
    return lines


def settle(page):
    expect(page.locator(".viewer")).not_to_have_attribute("aria-busy", "true")


def move_to(page, right=0):
    settle(page)
    page.locator("canvas").scroll_into_view_if_needed()
    box = page.locator("canvas").bounding_box()
    page.mouse.move(box["x"] + SIDE / 2 + right, box["y"] + SIDE / 2 - 1)
    page.mouse.move(box["x"] + SIDE / 2 + right, box["y"] + SIDE / 2)


def tip_at(page, right=0):
    move_to(page, right)
    expect(page.locator(".tip")).to_be_visible()
    return page.locator(".tip").text_content().splitlines()


def centre_on(page, name):
    page.get_by_label("Find a point").fill(name)
    page.get_by_label("Find a point").press("Enter")


def pixels_of(page, colour):
    """How many pixels of the canvas are close to this colour."""
    settle(page)
    return page.locator("canvas").evaluate(
        """(canvas, colour) => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data
             .filter((_, i, all) => i % 4 === 0 && colour.every((value, k) => Math.abs(all[i + k] - value) < 40)).length""",
        list(bytes.fromhex(colour)))


def test_a_map_is_coloured_by_any_column(page, tmp_path):
    lines = open_map(page, tmp_path, 200)
    centre_on(page, "cell6")
    assert tip_at(page)[:2] == ["cell6", "kind: c"]
    assert pixels_of(page, "169c78") > 100

    page.get_by_label("Colour by").select_option(AWKWARD_COLUMN)
    assert tip_at(page)[1] == f"{AWKWARD_COLUMN}: day 0"
    expect(page.locator(".legend button")).to_have_text(["day 0", "day 1"])
    assert pixels_of(page, "169c78") == 0
    assert page.locator("img").count() == 0

    page.get_by_label("Colour by").select_option("x")
    expect(page.locator(".scale")).to_be_visible()
    assert float(tip_at(page)[1].removeprefix("x ≈ ")) == pytest.approx(float(lines[6].split(",")[1]), abs=0.1)


@pytest.mark.parametrize(("settings", "caption"), [([], "enlarged"), (["geometry.c=1", "model.start_scale=5", "train.epochs=0"], "radial view"),
                                                   (["geometry.type=euclidean"], "Flat space")])
def test_a_dragged_point_stays_under_the_pointer_in_every_view(page, tmp_path, settings, caption):
    open_map(page, tmp_path, 60, *settings)
    expect(page.locator("#embedding figcaption")).to_contain_text(caption)
    centre_on(page, "cell6")
    move_to(page)
    page.mouse.down()
    move_to(page, 200)
    page.mouse.up()
    name, _, distance = tip_at(page, 200)
    assert name == "cell6"
    assert float(re.match(r"[\d.]+", distance)[0]) > 0


def test_all_of_200_000_points_are_drawn_found_and_dragged(page, tmp_path):
    open_map(page, tmp_path, 200_000, "train.epochs=2", "baselines=false")
    assert "It shows" not in page.locator("#embedding figcaption").text_content()
    assert pixels_of(page, "1f6fb2") > 1000
    centre_on(page, "cell199999")
    assert tip_at(page)[0] == "cell199999"
    before = page.locator("canvas").screenshot()
    page.mouse.down()
    move_to(page, 100)
    page.mouse.up()
    settle(page)
    assert page.locator("canvas").screenshot() != before
