import numpy as np
import onnx
import onnxruntime
import pytest

import thetalab
from thetalab.formats import read_network, write_network


@pytest.mark.parametrize(
    ("name", "classes"),
    [
        ("torch-script-view", None),
        ("torch-batch-norm", None),
        ("sklearn-scaled", (1, 2, 3)),
        ("sklearn-min-max", ("no", "yes")),
        ("sklearn-logistic", ("no", "yes")),
        ("sklearn-logistic-double", ("no", "yes")),
        ("sklearn-softmax-double", (1, 2, 3)),
        ("sklearn-regressor", None),
    ],
)
def test_h_agrees_with_onnx_runtime(files, name, classes):
    model = onnx.load(files / f"{name}.onnx")
    # The runtime has no ZipMap for doubles, so h is taken from just before it.
    for node in [node for node in model.graph.node if node.op_type == "ZipMap"]:
        model.graph.output[-1].CopyFrom(onnx.helper.make_empty_tensor_value_info(node.input[0]))
        model.graph.node.remove(node)
    session = onnxruntime.InferenceSession(model.SerializeToString())
    (given,) = session.get_inputs()
    x = np.random.default_rng(0).normal(size=(5, 4)).astype("f8" if "double" in given.type else "f4")
    expected = session.run(None, {given.name: x})[-1]
    if classes == ("no", "yes"):
        expected = expected[:, 1]
    network = thetalab.load(files / f"{name}.onnx")
    assert network.classes == classes
    np.testing.assert_allclose(network.predict_proba(x), expected.reshape(5, -1), atol=1e-5)


def test_a_skip_connection_is_refused(files):
    with pytest.raises(thetalab.InputError, match="skip connection"):
        thetalab.load(files / "torch-skip-connection.onnx")


def test_external_data_is_not_followed(files, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    onnx.save(onnx.load(files / "torch.onnx"), "split.onnx", save_as_external_data=True, size_threshold=0)
    with pytest.raises(thetalab.InputError, match="external_data=False"):
        read_network((tmp_path / "split.onnx").read_bytes())


@pytest.mark.parametrize(("operator", "inputs"), [("Sub", ["one", "h"]), ("Concat", ["h", "h"])])
def test_an_output_made_from_h_is_not_taken_for_h(operator, inputs):
    model = onnx.load_model_from_string(write_network(thetalab.Network([[[1, 2]]]), "onnx"))
    model.graph.initializer.append(onnx.numpy_helper.from_array(np.ones(1), "one"))
    model.graph.node.append(onnx.helper.make_node(operator, inputs, ["other"]))
    model.graph.output[0].name = "other"
    with pytest.raises(thetalab.InputError, match="represents only"):
        read_network(model.SerializeToString())
