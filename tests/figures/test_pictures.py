import numpy as np

from thetalab.figures.pictures import Canvas


def test_the_courses_pixels_run_down_the_columns():
    picture = np.arange(400.0).reshape(20, 20)
    assert (Canvas.of(400, None).strip(picture.ravel("F")[None]) == picture).all()
    assert (Canvas.of(400, "rows").strip(picture.ravel()[None]) == picture).all()


def test_only_larger_squares_are_pictures():
    assert [inputs for inputs in range(1, 70) if Canvas.of(inputs, None)] == [36, 49, 64]
