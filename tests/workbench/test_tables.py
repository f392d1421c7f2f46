"""A raw table on the page, from the Open dialog to the results."""

import csv
import json
import re
import shlex
from io import BytesIO, StringIO

import numpy as np
import pytest

from thetalab import Network
from thetalab.formats import FORMATS, read_data, read_network, write_network
from thetalab.workbench.panels import PANELS
from thetalab.workbench.state.conversion import document_of, workspace_of
from thetalab.workbench.state.document import Document
from thetalab.workbench.state.links import encode_link
from thetalab.workbench.state.store import MatrixCache
from thetalab.workbench.state.workspace import Workspace


def birds():
    """Sorted by class, with an id, a name, grams beside millimetres, a category and gaps."""
    rng, rows = np.random.default_rng(0), ["id,name,grams,bill,coast,kind"]
    for row in range(90):
        kind = row // 30
        grams = "" if row == 4 else round(rng.normal(3500 + 900 * (kind == 2), 150))
        bill, coast = rng.normal(38 + 9 * (kind == 1), 1.5), ["north", "south"][row % 2]
        rows.append(f"{700 + row},Bird no. {row},{grams},{bill:.1f},{coast},{['auk', 'gull', 'tern'][kind]}")
    return "\n".join(rows).encode()


BIRDS = birds()
RAW = read_data(BIRDS, target="kind")


def rows_of(content):
    return list(csv.DictReader(StringIO(content.decode("utf-8-sig"))))


class Tab:
    """A page, and the table's file that its browser keeps."""

    def __init__(self, send):
        self.send, self.kept = send, None
        self.document = document_of(Workspace.of_preset("xnor"), MatrixCache()).model_dump(by_alias=True)

    @property
    def workspace(self):
        return workspace_of(Document.model_validate(self.document), MatrixCache())

    @property
    def h(self):
        return self.workspace.results.outputs.h

    def act(self, kind, *parts, **fields):
        request = {"action": {"type": kind, **fields}, "files": ["file"] * len(parts), "panels": list(PANELS)}
        reply = self.send(*parts, document=self.document, **request)
        assert "refusal" not in reply
        self.document, self.notice = reply["document"], reply["notice"]
        return self

    def ask(self, kind, /, *parts, **fields):
        query = {"type": kind, **fields}
        return self.send(*parts, document=self.document, query=query, files=["file"] * len(parts))

    def preview(self, content, **choices):
        return self.ask("preview", content, files=[{"name": "birds.csv", **choices}])["result"]

    def open_weights(self, content, **of_table):
        """As the dialog does, with the table on the page sent along if that is wanted."""
        if not self.preview(content)["needsTable"]:
            return self.open(content)
        files = [{"name": "weights"}, {"name": "table", "on_page": True, **of_table}]
        self.asked = self.ask("preview", content, self.kept, files=files)["result"]
        return self.act("open_files", content, self.kept, files=files) if self.asked["ready"] else self

    def open(self, content, **choices):
        self.kept = content if self.preview(content, **choices)["table"] else self.kept
        return self.act("open_files", content, files=[{"name": "birds.csv", **choices}])

    def file(self, format):
        return self.ask("file", *[self.kept] * bool(self.kept), format=format)["parts"][0]

    def play(self, epochs):
        while (self.document["run"] or {"position": {"epoch": 0}})["position"]["epoch"] < epochs:
            self.act("descend", epochs=epochs)
        return self


@pytest.fixture
def tab(send):
    return Tab(send).open(BIRDS, targets=["kind"])


def roles_in(preview):
    menus = re.findall(r'aria-label="Role of (.*?)">(.*?)</select>', preview["html"], re.S)
    return {name: re.search(r" selected>(.*?)<", options)[1] for name, options in menus}


def test_the_table_is_shown_with_a_question_and_with_an_error(send):
    asking = Tab(send).preview(BIRDS)
    assert not asking["ready"]
    assert "Which column is the target?" in asking["html"]
    assert [*roles_in(asking).values()] == ["left out", "left out", "input", "input", "category", "category"]
    slip = BIRDS.replace(b"Bird no. 7,", b"Bird no. 7,l")
    wrong = Tab(send).preview(slip, targets=["kind"])
    assert "Row 9, column &#39;grams&#39;" in wrong["html"]
    assert roles_in(wrong)["kind"] == "target"
    assert Tab(send).preview(slip, targets=["kind"], roles={"grams": "left_out"})["ready"]


def test_roles_are_the_users_even_under_a_network_that_has_its_own(tab):
    tab.open(BIRDS, targets=["kind"], roles={"id": "input"})
    assert tab.workspace.network.inputs == ("id", "grams", "bill", "coast = north", "coast = south")


def test_rows_with_gaps_can_be_left_out(send):
    tab = Tab(send).open(BIRDS, targets=["kind"], options={"missing": "drop"})
    assert len(tab.workspace.examples) == 89
    assert [row["id"] for row in rows_of(tab.file("results")) if not row["prediction"]] == ["704"]


def test_play_learns_a_raw_table_and_is_tested_on_every_class(tab):
    workspace = tab.play(200).workspace
    examples = workspace.examples
    assert examples.y[examples.test_rows].sum(axis=0).tolist() == [6, 6, 6]
    assert workspace.results.score(examples.test_rows).accuracy == 1
    assert examples.x[examples.own_order].tolist() == RAW.x.tolist()


def test_the_switch_leaves_h_and_round_weights_as_they_were(tab):
    before, h = tab.document["network"], tab.h
    assert tab.act("standardize", on=False).h == pytest.approx(h, rel=1e-12)
    assert tab.workspace.network.predict_proba(tab.workspace.examples.x) == pytest.approx(h, rel=1e-12)
    assert tab.act("standardize", on=True).document["network"] == before


def test_h_is_kept_when_inputs_come_and_go(tab):
    h, columns = tab.play(5).h, tab.workspace.network.columns
    assert tab.act("toggle_feature", feature="x₁x₂").h == pytest.approx(h)
    assert abs(tab.workspace.examples.all_inputs).max() < 5
    assert tab.open(BIRDS, fresh="no").h[tab.workspace.examples.own_order].shape == h.shape
    tab.act("toggle_feature", feature="x₁x₂").act("add_unit", layer=1).act("remove_unit", layer=1)
    assert tab.workspace.network.columns == columns
    assert read_data(BIRDS, network=read_network(tab.act("remove_unit", layer=1, unit=1).file("json"))).x.shape[1] == 3


def test_the_surface_is_over_the_users_units(tab):
    workspace = tab.play(5).act("toggle_feature", feature="x₁²").workspace.looking_at(axes=[1, 2])
    raw = workspace.standardized(None)
    assert workspace.selection.plane.plot == raw.selection.plane.plot
    assert workspace.selection.plane.trace.h == pytest.approx(raw.selection.plane.trace.h)


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("has_bias", [True, False])
def test_every_export_takes_the_raw_x(tab, format, has_bias):
    tab.play(5).act("set_bias", layer=1, present=has_bias)
    assert read_network(tab.file(format)).predict_proba(tab.workspace.examples.x) == pytest.approx(tab.h)


def test_the_curl_command_gives_the_cost_on_show(tab):
    tab.document["lambda"] = 2.0
    body = json.loads(shlex.split(tab.ask("snippet", kind="curl")["result"])[-1])
    cost = Network.from_dict(body["network"]).cost(body["x"], body["y"], body["lambda"])
    assert cost == pytest.approx(tab.workspace.results.cost.total, rel=1e-12)


def test_check_accepts_the_weights_on_show_and_the_exported_ones(tab):
    tab.document["lambda"] = 2.0
    examples, exported = tab.workspace.examples, read_network(tab.file("json"))
    raw = exported.cost(examples.x[examples.training_rows], examples.y[examples.training_rows], 2)
    verdicts = [tab.ask("check", cost=f"{J:.8f}")["result"] for J in (tab.workspace.results.cost.total, raw, raw + 1)]
    assert [re.search(r'data-correct="(\w+)"', verdict)[1] for verdict in verdicts] == ["true", "true", "false"]
    assert ["own units" in verdict for verdict in verdicts] == [False, True, False]


def test_a_network_that_was_brought_and_a_regression_keep_the_raw_units(send):
    table = b"a,b,y\n" + b"".join(b"%d,%d,%d\n" % (30 + i, 90 - i * i % 50, i % 2) for i in range(60))
    brought = Tab(send).open(write_network(Network([[[-25, 0.2, 0.2]]]))).open(table)
    assert brought.document["network"]["theta"] == [[[-25, 0.2, 0.2]]]
    for examples in (brought.workspace.examples, Tab(send).open(table, fresh="regression").workspace.examples):
        assert (examples.standardization, examples.held_out) == (None, 0)


def test_a_saved_network_reads_new_raw_rows(send, tab):
    saved = tab.play(200).file("json")
    new = b"coast,bill,ring,grams\nnorth,47,a1,3500\neast,38,b2,4500\nSouth,47.5,c3,\n"
    for other in (tab, Tab(send).open(saved)):
        assert "never seen, in &#39;coast&#39;" in other.preview(new)["html"]
        results = rows_of(other.open(new).file("results"))
        assert [(row["ring"], row["prediction"]) for row in results] == [("a1", "gull"), ("b2", "tern"), ("c3", "gull")]
        assert other.workspace.examples.standardization


def test_names_that_conflict_are_asked_about(tab):
    new = b"coast,beak,grams\nnorth,47,3500\nsouth,38,4500\n"
    preview = tab.preview(new)
    assert ("Which column is each input?" in preview["html"], len(roles_in(preview))) == (True, 3)
    assert re.findall(r'<option value="(grams|beak|coast)" selected', preview["html"]) == ["grams", "coast"]
    assert tab.open(new, options={"inputs": "grams,beak,coast"}).workspace.examples.x[0].tolist() == [3500, 47, 1, 0]


def test_results_are_the_users_table_through_edits_and_the_work_file(send, tab):
    tab.play(50).act("split", held_out=30).act("remove_example", row=0).act("add_example", label=2)
    tab.document["examples"]["x"][1][1] = 41.25
    places = tab.workspace.examples.places[:, 0].astype(int).tolist()
    results, own = rows_of(tab.file("results")), rows_of(BIRDS)
    own[places[1]]["bill"] = "41.25"
    assert [{name: row[name] for name in own[0]} for row in results[:90]] == own
    assert [(row["id"], row["kind"], row["set"]) for row in results[90:]] == [("", "tern", "train")]
    assert [float(results[place]["h for gull"]) for place in places] == pytest.approx(tab.h[:, 1].tolist())
    assert [results[place]["set"] for place in places] == ["train"] * 60 + ["test"] * 30
    assert sum(not row["prediction"] for row in results) == 1

    work = tab.act("set_bias", layer=1, present=False).file("work")
    restored = Tab(send).open(work)
    assert restored.document["network"] == tab.document["network"]
    assert restored.file("results") == Tab(send).open(restored.file("work")).file("results") == tab.file("results")
    arrays = np.load(BytesIO(work))
    assert Network([arrays["Theta1"], arrays["Theta2"]]).predict_proba(arrays["X"]) == pytest.approx(tab.h)


def test_a_table_with_decimal_commas_outlives_the_work_file(send):
    tab = Tab(send).open(b"Birds\n\n;a;b;y\n;1,5;x y;0\n;2,25;z;1\n;3;w;1\n", targets=["y"])
    assert Tab(send).open(tab.file("work")).file("results") == tab.file("results")


def test_without_a_split_the_rows_are_back_in_order(tab):
    assert tab.act("split", held_out=0).workspace.examples.x.tolist() == RAW.x.tolist()


def test_a_link_has_no_left_out_cells_and_still_gives_results_in_order(send, tab):
    assert "Bird no" not in json.dumps(tab.document)
    other = Tab(send).act("open_link", fragment=encode_link(Document.model_validate(tab.document)), shared=True)
    assert [float(row["bill"]) for row in rows_of(other.file("results"))] == RAW.x[:, 1].tolist()
    assert other.play(3).act("reset").document["network"] == tab.document["network"]


def test_noise_gets_a_larger_lambda_than_a_clear_rule(send, tab):
    cells = np.column_stack([np.random.default_rng(0).normal(size=(100, 6)), np.arange(100) % 2])
    noise = Tab(send).open("\n".join(",".join(map(str, row)) for row in cells).encode())
    assert noise.act("choose_lambda").document["lambda"] >= 1 > tab.act("choose_lambda").document["lambda"] > 0


def test_play_learns_a_target_in_the_hundred_thousands(send):
    rows = (b"%d,%d,%d\n" % (area, area % 5, 90_000 + 140 * area) for area in range(800, 4000, 41))
    workspace = Tab(send).open(b"area,rooms,price\n" + b"".join(rows)).play(300).workspace
    assert workspace.results.score(workspace.examples.test_rows).r2 > 0.9


def test_a_saved_network_leaves_again_as_it_came(send, tab):
    saved = tab.play(20).file("json")
    assert Tab(send).open(saved).open(BIRDS).file("json") == saved


def test_another_table_of_the_same_width_is_another_problem(send):
    tab = Tab(send).open(b"age,weight,y\n30,70,0\n50,90,1\n")
    tab.document["lambda"] = 3.0
    workspace = tab.open(b"width,height,y\n0.1,0.2,0\n0.3,0.8,1\n").workspace
    assert (workspace.examples.standardization.mean, workspace.lam) == ((0.2, 0.5), 0)


def test_the_surface_starts_on_numbers_and_not_on_a_category(send):
    assert Tab(send).open(b"c,a,b,label\nu,1,2,0\nv,3,4,1\nu,5,7,1\n").document["view"]["axes"] == [2, 3]


def test_pixels_share_one_scale_and_other_wide_tables_do_not(send):
    def scales(x):
        rows = [[f"c{column}" for column in range(36)] + ["y"], *([*row, i % 2] for i, row in enumerate(x.tolist()))]
        text = "\n".join(",".join(map(str, row)) for row in rows)
        return set(Tab(send).open(text.encode()).workspace.examples.standardization.scale)

    pixels = np.random.default_rng(0).integers(0, 256, (60, 36))
    pixels[1:, 0] = 0
    assert len(scales(pixels)) == 1
    assert len(scales(pixels * np.arange(1, 37))) > 30


@pytest.mark.parametrize(("header", "offered"), [("grams,bill,coast", True), ("coast,grams,bill", False)])
def test_inputs_are_not_derived_from_a_category(send, header, offered):
    rows = [",".join(row[name] or "4000" for name in [*header.split(","), "kind"]) for row in rows_of(BIRDS)]
    tab = Tab(send).open("\n".join([f"{header},y", *rows]).encode())
    tab.document["view"]["mode"] = "train"
    assert ("Derived inputs" in send(document=tab.document, panels=["data"])["panels"]["data"]) is offered


def test_reset_after_adding_an_input_keeps_the_table(send):
    tab = Tab(send).open(BIRDS, options={"target": "kind"})
    h, results = tab.h, tab.file("results")
    assert tab.act("add_unit", layer=1).act("reset").h == pytest.approx(h)
    assert tab.file("results") == results


HOUSES = b"rooms,town,price,id,area\n4,port,200,1,30\n3,hill,300,2,\n2,port,,3,10\n5,vale,400,4,20\n"
OLD_HOUSES = read_data("id,price,area,town,rooms\n1,9,100,hill,1\n2,8,300,port,2\n3,7,200,port,3", target="price")
VALUER = write_network(OLD_HOUSES.remembered_by(Network([[[1, 2, 30, 400, 5000]]], ["linear"])))


def test_a_network_and_a_table_give_the_same_results_in_either_order(send):
    network_first = Tab(send).open(VALUER).open(HOUSES).file("results")
    assert Tab(send).open(HOUSES, targets=["price"]).open_weights(VALUER).file("results") == network_first
    assert [(row["area"], row["price"], row["h"]) for row in rows_of(network_first)] == [
        ("30", "200", "20461"),
        ("", "300", "15431"),
        ("10", "", "10421"),
        ("20", "400", "25041"),
    ]


def test_edits_outlast_new_weights(send):
    tab = Tab(send).open(HOUSES, targets=["price"]).act("remove_example", row=0).act("add_example")
    tab.document["examples"]["x"][0][0] = 7
    results = rows_of(tab.open_weights(VALUER).file("results"))
    assert [(row["rooms"], row["area"], row["h"]) for row in results[:2]] == [("4", "30", ""), ("7", "", "35431")]
    assert (len(results), len(tab.workspace.examples)) == (5, 3)


def test_a_model_takes_nothing_from_an_earlier_table(send):
    model = write_network(Network([[[0, 1, 10], [0, 0, 0], [0, 0, 0]]], ["softmax"], classes=[0, 1, 2]))
    table, other = b"a,b,y\n1,2,u\n3,,v\n5,6,w\n", b"b,a,y\n70,9,u\n80,8,v\n90,7,w\n"
    tabs = [
        Tab(send).open(model).open(table),
        Tab(send).open(table).open_weights(model),
        Tab(send).open(other).open_weights(model).open(table),
        Tab(send).open(model).open(other).open(other).open(table),
        Tab(send).act("open_files", model, table, files=[{"name": "model"}, {"name": "table"}]),
    ]
    for tab in tabs:
        assert (tab.workspace.examples.x.tolist(), tab.workspace.network.classes) == (
            [[1, 2], [3, 4], [5, 6]],
            ("u", "v", "w"),
        )


def test_a_model_without_names_is_asked_where_it_takes_categories(send):
    model, table = write_network(Network([[[0, 1, 2, 3]]])), b"kind,age,y\ncat,5,0\ndog,6,1\ncat,7,1\n"
    model_first, table_first = Tab(send).open(model), Tab(send).open(table).open_weights(model)
    assert not table_first.asked["ready"]
    assert "get_dummies" in table_first.asked["html"]
    assert "a fresh network" in model_first.preview(table)["html"]
    assert (model_first.preview(table)["ready"], model_first.preview(table, fresh="network")["ready"]) == (False, True)
    answer = {"options": {"dummies": "last"}}
    for tab in (model_first.open(table, **answer), table_first.open_weights(model, **answer)):
        assert tab.workspace.examples.x.tolist() == [[5, 1, 0], [6, 0, 1], [7, 1, 0]]
    assert Tab(send).open(table).open_weights(model, put_aside=True).workspace.examples.table is None
    assert "put aside" in Tab(send).open(table).open(model).notice


def test_results_of_a_lone_matrix_come_back_beside_it(send):
    np.save(file := BytesIO(), [[1.5, 2, 0], [3.5, 4, 1]])
    assert [row["x1"] for row in rows_of(Tab(send).open(file.getvalue()).file("results"))] == ["1.5", "3.5"]


@pytest.mark.parametrize("fresh", ["network", "regression"])
def test_results_of_a_table_without_a_header_open_again(send, fresh):
    tab = Tab(send).open(b"2104,3,399900\n1600,3,329900\n2400,4,369000\n", fresh=fresh)
    x, y, results = tab.workspace.examples.x.tolist(), tab.workspace.examples.y.tolist(), tab.file("results")
    for other in (tab, Tab(send)):
        examples = other.open(results).workspace.examples
        assert (examples.x.tolist(), examples.y.tolist()) == (x, y)


def test_the_dialog_names_an_input_that_gives_the_target(send):
    table = b"noise,total,y\n" + b"".join(b"%d,%d,%d\n" % (row * 7 % 11, 2 * row + 9, row) for row in range(40))
    assert "&#39;total&#39; all but gives the target" in Tab(send).preview(table)["html"]


def test_who_made_a_network_is_stored_and_guessed_only_for_earlier_work(send):
    tab = Tab(send).act("open_dataset", id="spiral")
    assert (tab.document["made_by"], tab.document["given_lam"]) == ("dataset", tab.document["lambda"])
    stored = tab.workspace
    del tab.document["made_by"], tab.document["given_lam"]
    assert (tab.workspace.made_by, tab.workspace.given_lam) == (stored.made_by, stored.given_lam)
    # A user's network stays theirs, whatever they call it.
    named = tab.act("rename", name="mine").act("rename", name=stored.network.name)
    assert named.open(b"a,b,y\n1,2,0\n3,4,1\n").workspace.network.computes_as(stored.network)


def test_a_model_keeps_no_classes_or_names_of_an_earlier_table_even_through_a_link_or_a_work_file(send):
    model = write_network(Network([[[0, 1, 10], [0, 0, 0], [0, 0, 0]]], ["softmax"]))
    earlier = Tab(send).open(model).open(b"b,a,y\n70,9,u\n80,8,v\n90,7,w\n")
    link = encode_link(Document.model_validate(earlier.document))
    for table in (b"a,b\n1,2\n3,4\n", b"a,b,y\n1,2,v\n3,4,w\n5,6,x\n"):
        alone = Tab(send).open(model).open(table).file("results")
        from_file, from_link = (
            Tab(send).open(earlier.file("work")),
            Tab(send).act("open_link", fragment=link, shared=True),
        )
        for tab in (from_file, from_link, Tab(send).open(earlier.kept).open_weights(model)):
            assert tab.open(table).file("results") == alone


def test_a_class_that_the_user_renames_stays_on_its_unit(send):
    tab = Tab(send).open(write_network(Network([np.eye(3)], ["softmax"]))).open(b"a,b,y\n7,9,u\n8,8,v\n9,7,w\n")
    assert tab.act("name_class", index=0, name="z").act("reset").workspace.network.classes == ("z", "v", "w")


@pytest.mark.parametrize("format", FORMATS)
def test_a_file_says_who_made_its_network(send, format):
    ours = Tab(send).file(format)
    namesake = write_network(read_network(ours).replace(made_by=None), format)
    assert [Tab(send).open(file).workspace.made_by for file in (ours, namesake)] == ["xnor", "user"]


def filled_in(tab):
    table = tab.send(document=tab.document, panels=["table"])["panels"]["table"]
    cells = re.findall(r'aria-label="(\w+) of example (\d+), filled in"', table)
    assert ("blank in your table" in table) == bool(cells)
    return [(name, int(example)) for name, example in cells]


def test_a_filled_cell_is_shown_as_such_until_it_is_edited(send):
    """The mean is 4, and so is the third age."""
    tab = Tab(send).open(b"age,size,y\n2,1,0\n,2,1\n4,3,1\n6,NA,0\n")
    link = encode_link(Document.model_validate(tab.document))
    for other in (tab, Tab(send).open(tab.file("work")), Tab(send).act("open_link", fragment=link, shared=True)):
        assert filled_in(other) == [("age", 2), ("size", 4)]
    tab.document["examples"]["x"][3][1] = 7
    assert filled_in(tab.act("remove_example", row=0).act("add_example")) == [("age", 1)]
    assert filled_in(tab.open_weights(write_network(Network([[[0, 1, 2]]])))) == [("age", 1)]


def test_many_filled_cells_do_not_lengthen_the_document(send):
    table = b"a,b,y\n" + b"".join(
        b"%s,%d,%d\n" % (b"%d" % row**2 * (row % 3 > 0), row % 7, row % 2) for row in range(99)
    )
    tab = Tab(send).open(table, hold_out=False)
    assert tab.document["examples"]["table"]["gaps"] == {"a": None}
    assert filled_in(tab) == [("a", 1), ("a", 4), ("a", 7), ("a", 10)]


def test_a_table_without_a_header_keeps_its_gaps_under_a_networks_names(send):
    model = write_network(Network([[[0, 1, 2]]], inputs=["b", "a"]))
    tab = Tab(send).open(model).open(b"1.5,2,0\n3,NA,1\n4,5,1\n")
    assert [row["a"] for row in rows_of(tab.file("results"))] == ["2", "NA", "5"]
    assert filled_in(tab) == [("a", 2)]


SMALL_TABLES = [
    b"a,b,y\n1,x,TRUE\n2,z,FALSE\n9,x,TRUE\n4,z,FALSE",
    b"a,b,y\n1,2,u\n3,,v\n5,6,w\n2,2,u",
    b"b,a,y\n70,9,p\n80,,q\n90,7,r\n60,4,s",
    b"1.5,2,0\n3,NA,1\n4,5,1\n7,1,0",
]


@pytest.mark.parametrize("earlier", SMALL_TABLES)
@pytest.mark.parametrize("table", SMALL_TABLES)
def test_a_fresh_network_takes_nothing_from_an_earlier_table(send, earlier, table):
    alone = Tab(send).open(table)
    after = Tab(send).open(earlier).open(table, fresh="network")
    assert after.document["network"] == alone.document["network"]
    assert after.document["examples"] == alone.document["examples"]


def test_a_table_of_other_classes_is_not_read_by_the_last_networks_columns(send):
    tab = Tab(send).open(SMALL_TABLES[0]).open(SMALL_TABLES[1])
    assert tab.workspace.examples.x.tolist() == [[1, 2], [3, pytest.approx(10 / 3)], [5, 6], [2, 2]]


def test_a_saved_network_that_fits_the_truth_table_still_gives_its_own_h_for_its_table(send):
    table = b"a,c,y\n10,200,0\n30,400,1\n20,700,1"
    saved = Tab(send).open(table).file("json")
    expected = read_network(saved).predict_proba([[10, 200], [30, 400], [20, 700]])
    tab = Tab(send).open(saved)
    assert tab.workspace.examples.is_truth_table
    assert tab.open(table).h == pytest.approx(expected)
    assert tab.act("reset").h == pytest.approx(expected)
