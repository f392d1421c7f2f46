"""`thetalab train`. The command's docstring is its help."""

import sys
from argparse import Namespace
from dataclasses import fields, replace
from itertools import groupby
from typing import Any

from numpy.typing import ArrayLike

from .. import limits
from ..core.labels import classes_of, encode
from ..core.maths import Matrix
from ..core.network import Network
from ..core.notation import count, listing, shape_name
from ..core.standardization import Standardization
from ..errors import InputError
from ..formats import Data, format_of, write_network
from ..formats.options import NetworkOptions
from ..formats.tables.giveaways import giveaway_note
from ..formats.tables.roles import Roles
from ..formats.tables.values import Values
from ..formats.weights.answers import answered
from ..reports import choice_report, train_report
from ..training import trainer
from ..training.choosing import Chosen, Kind, choosing
from ..training.options import TrainingOptions
from ..training.progress import Progress
from .files import data_of, network_of, output_of, write
from .printing import one_line, print_facts, print_json, score_facts

_LONGEST_RUN = 60


def train(options: Namespace) -> None:
    """train a network on a file of examples, and save it; without --sizes, choose its shape and λ too"""
    path = output_of(options)
    format = options.format or format_of(path.name)
    given = {
        option.name: value for option in fields(TrainingOptions) if (value := getattr(options, option.name)) is not None
    }
    chosen = None if options.layers or options.network else _choose(options, given)
    result = chosen.trained if chosen else _run(options, given)
    write(path, write_network(result.network, format))
    if options.json:
        print_json(choice_report(chosen) if chosen else train_report(result))
        return
    score = score_facts(vars(result))
    if chosen:
        print_facts(_choice_facts(chosen, score))
    else:
        print_facts({"J": result.cost, **score, "iterations": result.iterations, "stopped": result.explanation})
    for warning in result.warnings:
        print(warning, file=sys.stderr)


def _shown(data: Data, options: Namespace) -> Data:
    """Each column's role comes before the training, so that a wrong one is seen in time."""
    if data.roles and not options.json:
        print_facts(_role_facts(data, data.roles))
        print("To change a role, name the column in --target, --ignore, --categories or --numbers.\n", flush=True)
    if note := giveaway_note(data):
        print(one_line(note), file=sys.stderr)
    return data


def _role_facts(data: Data, roles: Roles) -> dict[str, object]:
    read_as = (column for column in data.columns if column.inputs)
    sizes = {values: len(column.categories) for values, column in zip(roles.inputs, read_as, strict=True)}

    def role_of(column: Values) -> str:
        role = roles.of(column)
        if role == "target" and roles.is_guess:
            return "target (a guess: the file does not say)"
        detail = count(sizes[column], "value") if role == "category" else roles.why_left_out(column)
        return role.replace("_", " ") + (f" ({detail})" if detail else "")

    facts: dict[str, object] = {}
    for role, run in groupby(roles.table.columns, role_of):
        names = [one_line(column.name) for column in run]
        facts |= dict.fromkeys(names if len(names) <= _LONGEST_RUN else [f"{names[0]} … {names[-1]}"], role)
    return facts


def _choose(options: Namespace, given: dict[str, Any]) -> Chosen:
    from tqdm import tqdm

    for name in ("activations", "bias", "loss", *(name for name in given if name not in ("lam", "seed", "seconds"))):
        if getattr(options, name) is not None:
            flag = name.replace("_", "-")
            raise InputError(f"--{flag} goes with --sizes or --from; without them, the network is chosen for you")
    kind: Kind | None = options.ending and ("number" if options.ending == "linear" else "class")
    data = _shown(data_of(options, None, needs_target=True), options)
    assert data.y is not None
    with tqdm(bar_format="{elapsed} {desc}", leave=False, disable=None) as line:
        for report in choosing(data.x, data.y, kind=kind, **given):
            if isinstance(report, str):
                line.set_description_str(report, refresh=False)
                line.update()
    assert isinstance(report, Chosen)
    network = Standardization.of(data.x).note_in(data.remembered_by(report.trained.network))
    return replace(report, trained=replace(report.trained, network=network))


def _choice_facts(chosen: Chosen, score: dict[str, object]) -> dict[str, object]:
    network, held_out = chosen.trained.network, score_facts(chosen.held_out._asdict())
    outputs = "separate outputs" if network.multilabel else "classes"
    task = "predicts a number" if network.is_regression else f"{outputs} {listing(classes_of(network))}"
    if network.picks_one_class and network.sizes[-1] > 1 and not isinstance(classes_of(network)[0], str):
        task += ". To predict the target as a number instead, give --ending linear"
    guess = "the mean" if network.is_regression else "the commonest class"
    rows = count(chosen.held_out_rows, "row")
    targets = [column.name for column in network.columns or () if column.role == "target"]
    return {
        **({"target": ", ".join(targets)} if targets else {}),
        "network": f"{shape_name(network.sizes)}, {', '.join(network.activations)}; {task}",
        "λ": f"{chosen.lam:g}, on standardized columns",
        **{f"{name} on {rows} held out": value for name, value in held_out.items()},
        **{f"{name} there of guessing {guess}": value for name, value in score_facts(chosen.trivial._asdict()).items()},
        **{f"{name} after learning every row": value for name, value in score.items()},
        **({"stopped": chosen.trained.explanation} if chosen.trained.stopped == "time" else {}),
    }


def _run(options: Namespace, given: dict[str, Any]) -> trainer.Trained:
    from tqdm import tqdm

    network = _start(options)
    # A network of --sizes is yet to be made for this table, so only its width says how to read it.
    reader = None if options.layers else network
    data = _shown(data_of(options, reader, needs_target=True, n_inputs=network.sizes[0]), options)
    assert data.y is not None
    if options.layers:
        _check_sizes(network, data.x, data.y)
    network = data.remembered_by(network)

    # disable=None shows the bar on a terminal only.
    with tqdm(total=TrainingOptions(**given).iterations, leave=False, disable=None) as bar:

        def show(progress: Progress) -> None:
            bar.set_postfix_str(f"J = {progress.cost:.6g}", refresh=False)
            bar.update(progress.iteration - bar.n)

        return trainer.train(network, data.x, data.y, fresh=options.network is None, on_progress=show, **given)


def _check_sizes(network: Network, x: Matrix, y: ArrayLike) -> None:
    if x.shape[1] != network.sizes[0]:
        raise InputError(f"--sizes must start with {x.shape[1]}, the number of inputs in the data")
    try:
        encode(network, y, len(x))
    except InputError as error:
        raise InputError(
            f"{error.cause}. End --sizes with 1 for two classes and with K for K classes; "
            "for a number, end --activations with linear"
        ) from None


def _start(options: Namespace) -> Network:
    if options.network is not None:
        return network_of(options)
    limits.check_size(options.layers)
    answers = {name: getattr(options, name) for name in ("activations", "ending", "loss", "bias")}
    return answered(trainer.starting_network(options.layers, options.method), NetworkOptions(**answers))
