from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def files():
    """Small files as Octave, NumPy, PyTorch, skl2onnx and pandas write them."""
    return Path(__file__).parent / "files"
