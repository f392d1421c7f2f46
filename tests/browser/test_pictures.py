import numpy as np
from playwright.sync_api import expect
from sklearn.metrics import confusion_matrix

from thetalab.datasets import DIGITS_TRAINING_ROWS, dataset, digits_network


def test_a_drawn_digit_is_read(visitor):
    page = visitor.press("Digits").page
    box = page.locator("[data-drawing]").bounding_box()
    stroke = [(0.25, 0.08), (0.75, 0.08), (0.62, 0.5), (0.38, 0.95)], [(0.3, 0.52), (0.8, 0.52)]
    for points in stroke:
        for i, (x, y) in enumerate(points):
            page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"], steps=3)
            if i == 0:
                page.mouse.down()
        page.mouse.up()
    expect(visitor.settle().page.locator(".outputs .predicted .name")).to_have_text("7")
    assert set(visitor.press("Clear").document["view"]["input"].values()) == {0}


def test_the_confusion_matrix_and_the_mistakes(visitor):
    digits = dataset("digits").load()
    x, y = digits.x[DIGITS_TRAINING_ROWS:], digits.y[DIGITS_TRAINING_ROWS:]
    predicted = np.array(digits_network().predict(x))
    page = visitor.press("Digits").page
    cells = [int(text or 0) for text in page.locator(".confusion th + td, .confusion td + td").all_inner_texts()]
    assert cells == confusion_matrix(y, predicted).ravel().tolist()

    first = np.flatnonzero(predicted != y)[0]
    page.locator(".mistakes button").first.click()
    expect(page.locator(".outputs .predicted .name")).to_have_text(str(predicted[first]))
    expect(page.locator(".pictures .thumbnails button")).to_have_count(25)
    assert not visitor.accessibility_violations()


def test_the_digits_can_be_embedded(visit):
    page = visit("/embed?network=digits&panels=surfaces").page
    expect(page.locator(".title")).to_contain_text("64-25-10")
    assert page.get_by_role("link", name="Open in Theta Lab").get_attribute("href") == "/?network=digits"
