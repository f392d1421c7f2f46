"""A round of Play: its glimpses are the moving pieces that the panels would have had, an epoch or two apart."""

import numpy as np
import pytest

from thetalab.core.network import Network
from thetalab.figures.printing.parts import CUT
from thetalab.workbench.actions import training
from thetalab.workbench.entry import last_reply
from thetalab.workbench.panels import MOVING
from thetalab.workbench.state.conversion import document_of
from thetalab.workbench.state.store import MatrixCache
from thetalab.workbench.state.workspace import Workspace


@pytest.fixture(autouse=True)
def no_hurry(monkeypatch):
    monkeypatch.setattr(training, "_SLICE_SECONDS", 60)
    monkeypatch.setattr(training, "_ROUND_SECONDS", 60)


def in_train_mode(workspace, dataset=None, **view):
    document = document_of(workspace.looking_at(mode="train"), MatrixCache()).model_dump(by_alias=True)
    if dataset:
        document = last_reply({"document": document, "action": {"type": "open_dataset", "id": dataset}})["document"]
    return document | {"view": document["view"] | view}


def descend(document, **fields):
    action = {"type": "descend", **fields}
    return last_reply({"document": document, "action": action, "panels": [*MOVING, "cost"], "frame": {"moving": True}})


@pytest.mark.parametrize(
    ("document", "moving"),
    [
        (lambda: in_train_mode(Workspace.of_preset("xor"), "spiral"), "surfaces"),
        (lambda: in_train_mode(Workspace.of_preset("xor"), "circle", surfaces=False), "surfaces"),
        (lambda: in_train_mode(Workspace.of_preset("xor"), "digits"), "pictures"),
        (lambda: in_train_mode(Workspace.of_network(Network([[[1, -2], [0.5, 1]], [[0, 1, -1]]]))), "surfaces"),
    ],
)
def test_each_glimpse_is_what_a_request_for_that_epoch_would_have_drawn(document, moving):
    start = document()
    whole = descend(start, epochs=6, frames=3)
    alone = [descend(start, epochs=epochs) for epochs in (2, 4, 6)]
    for glimpse, reply in zip(whole["glimpses"], alone[:2], strict=True):
        assert glimpse == {name: reply["panels"][name].split(CUT)[1::2] for name in MOVING}
        assert {name for name, pieces in glimpse.items() if pieces} == {"diagram", "progress", moving}
    assert whole["glimpses"][0][moving] != whole["glimpses"][1][moving]
    assert whole["panels"] == alone[2]["panels"]
    np.testing.assert_equal(whole["document"], alone[2]["document"])


def test_no_two_frames_show_one_epoch():
    assert len(descend(in_train_mode(Workspace.of_preset("xor"), "circle"), epochs=2, frames=6)["glimpses"]) == 1


def test_a_slow_round_ends_early_with_what_it_has(monkeypatch):
    monkeypatch.setattr(training, "_ROUND_SECONDS", 0)
    reply = descend(in_train_mode(Workspace.of_preset("xor"), "circle"), epochs=12, frames=6)
    assert (reply["glimpses"], reply["document"]["run"]["position"]["epoch"]) == ([], 2)
