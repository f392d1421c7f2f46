import base64
import io
import re
import tracemalloc
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from PIL import Image

from thetalab import Network
from thetalab.core.random import blank_network, random_theta
from thetalab.figures import colours
from thetalab.workbench.panels import Frame, render_panels
from thetalab.workbench.state.examples import Examples
from thetalab.workbench.state.workspace import Workspace


def surfaces(workspace):
    return render_panels(workspace, ["surfaces"], Frame())["surfaces"]


@pytest.mark.parametrize("sizes", [(120_001, 1), (2, 200_000, 1), (1, 200_000, 1), (2, 2, 200_000)])
def test_a_wide_network_takes_memory_by_its_weights_and_not_by_the_grid(sizes):
    workspace = Workspace.of_network(Network([np.zeros((units, inputs + 1)) for inputs, units in pairwise(sizes)]))
    tracemalloc.start()
    try:
        html = surfaces(workspace)
        assert tracemalloc.get_traced_memory()[1] < 100e6
    finally:
        tracemalloc.stop()
    assert bool(html) == (sizes[0] > 2)


def test_a_slice_counts_the_inputs_that_hold_still_and_those_derived():
    # z = −1 + x₁ + 2x₂ + 4x₃ − x₄ + x₁x₂, with x₂ = 1 and x₃ = −0.25 held, is 0 where x₄ = 2x₁.
    workspace = Workspace.of_network(Network([[[-1, 1, 2, 4, -1, 1]]]))
    examples = Examples(np.array([[0, 1, -0.25, 0], [1, 1, -0.25, 1]]), np.zeros((2, 1)), features=("x₁x₂",))
    html = surfaces(replace(workspace, examples=examples).looking_at(axes=[3, 0]))
    [path] = re.findall(r'<path class="boundary" d="M([-\d.,]+)"', html)
    across, down = np.array(path.split(","), float).reshape(-1, 2).T / 180 * 1.5
    assert across - 0.25 == pytest.approx(2 * (1.25 - down), abs=0.01)


def surfaces_in_units(workspace):
    """By unit, as RGBA pixels."""
    html = render_panels(workspace, ["diagram"], Frame())["diagram"]
    found = re.findall(r'data-unit="(\d+,\d+)"(?:(?!</g>).)*?base64,([^"]+)"', html, re.DOTALL)
    return {unit: np.asarray(Image.open(io.BytesIO(base64.b64decode(png))).convert("RGBA")) for unit, png in found}


def moving_surfaces(workspace):
    """By unit, the pixels of its layer's image that show in its square."""
    html = render_panels(workspace, ["diagram"], Frame(moving=True))["diagram"]
    found = {}
    for layer in re.findall(r'data-part="surfaces-.*?<image[^>]*>', html, re.DOTALL):
        top, height, png = re.search(r'<image .*? y="(.*?)".*? height="(.*?)".*?base64,(.*?)"', layer).groups()
        pixels = np.asarray(Image.open(io.BytesIO(base64.b64decode(png))).convert("RGBA"))
        middles = float(top) + (np.arange(len(pixels)) + 0.5) * float(height) / len(pixels)
        outside = np.ones(len(pixels), bool)
        for unit, y, side in re.findall(
            r'data-unit="(\d+,\d+)"[^>]*><rect class="square" \S+ y="(.*?)" width="(.*?)"', layer
        ):
            inside = (float(y) + 1 < middles) & (middles < float(y) + float(side) - 1)
            found[unit], outside = pixels[inside], outside & ~inside
            assert inside.sum() == pixels.shape[1]
        assert not pixels[outside, :, 3].any()
    return found


@pytest.mark.parametrize("sizes", [(2, 1), (2, 4, 2, 1), (2, 8, 8, 3), (2, 30, 3)])
def test_a_moving_diagram_shows_the_same_surfaces_in_the_same_squares(sizes):
    network = Network(random_theta(sizes, np.random.default_rng(0)))
    workspace = Workspace.of_network(network).looking_at(surfaces=True)
    np.testing.assert_equal(moving_surfaces(workspace), surfaces_in_units(workspace))


def test_each_unit_holds_its_own_surface():
    images = surfaces_in_units(Workspace.of_preset("xnor").looking_at(surfaces=True))
    # The plane runs from −0.25 to 1.25 in 48 steps, so these are the inputs 00, 01, 10 and 11.
    corners = [40, 8, 40, 8], [8, 8, 40, 40]
    on = {
        unit: ["#" + bytes(p[:3]).hex() == colours.HIGH and p[3] > 99 for p in images[unit][corners]] for unit in images
    }
    assert on == {
        "1,1": [0, 0, 1, 1],
        "1,2": [0, 1, 0, 1],
        "2,1": [0, 0, 0, 1],
        "2,2": [1, 0, 0, 0],
        "3,1": [1, 0, 0, 1],
    }


def test_rival_outputs_have_the_colours_of_their_classes():
    images = surfaces_in_units(Workspace.of_preset("multiclass").looking_at(mode="train"))
    for k in range(3):
        assert "#" + bytes(images[f"3,{k + 1}"][0, 0, :3]).hex() == colours.class_colour(k)


@pytest.mark.parametrize(
    ("sizes", "view", "in_units", "in_strip"),
    [
        ((2, 3, 3), {"mode": "train"}, 8, False),
        ((2, 3, 3), {"mode": "train", "surfaces": False}, 0, True),
        ((2, 3, 3), {"mode": "explore"}, 0, True),
        ((2, 30, 3), {"mode": "train"}, 11, True),
        ((4, 3, 3), {"mode": "train", "surfaces": True}, 0, True),
    ],
)
def test_the_strip_stays_unless_the_diagram_shows_it_all(sizes, view, in_units, in_strip):
    workspace = Workspace.of_network(blank_network(sizes)).looking_at(**view)
    assert (len(surfaces_in_units(workspace)), "thumbnails" in surfaces(workspace)) == (in_units, in_strip)


def test_a_name_stays_text_beside_a_surface():
    network = blank_network((2, 2, 2)).replace(inputs=["<b>&", "x"])
    html = render_panels(Workspace.of_network(network).looking_at(mode="train"), ["diagram"], Frame())["diagram"]
    assert 'text-anchor="end">&lt;b&gt;&amp;</text>' in html


def test_the_vertical_title_stands_clear_of_long_numbers():
    def title_and_edge(largest):
        examples = Examples(np.array([[0.0, 0], [1, largest]]), np.zeros((2, 1)))
        html = surfaces(replace(Workspace.of_network(Network([[[0, 1, 1]]])), examples=examples))
        return [int(re.search(pattern, html)[1]) for pattern in (r"translate\((-\d+) ", r'viewBox="(-\d+) ')]

    assert title_and_edge(40) == [-29, -42]
    assert title_and_edge(40_000) == [-41, -54]
