"""The page's whole state. Shared links hold this document, so every field here must keep opening."""

from typing import Annotated, Literal

from pydantic import Discriminator, Field, Tag

from ...core.notation import Notation
from ...core.places import KEY
from ...datasets.features import Feature
from ...figures.pictures import PixelOrder
from ...shapes import FIRST_ERROR_ONLY, Lambda, NetworkFields, Row, Rows, Schema, Text, text_or_other
from ...training.options import DescentMethod, Penalty
from ...training.progress import Stopped

Mode = Literal["explore", "backprop", "train", "check"]
Index = Annotated[int, Field(ge=0, lt=2**31)]
InputKey = Annotated[str, Field(pattern=r"^[0-9]{1,9}$")]
PlaceKey = Annotated[str, Field(pattern=KEY)]


class Stored(Schema):
    """A large matrix, which travels once and is then known by its hash. `edits` holds changes, by "row,column"."""

    hash: Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
    rows: Index
    columns: Index
    edits: dict[Annotated[str, Field(pattern=r"^[0-9]{1,9},[0-9]{1,9}$")], float] = Field(default={})


MatrixRecord = Annotated[
    Annotated[Rows, Tag("<rows>")] | Annotated[Stored, Tag("<other>")],
    Discriminator(lambda value: "<rows>" if isinstance(value, list) else "<other>"),
]


class Weights(NetworkFields):
    theta: list[MatrixRecord]


class Sampling(Schema):
    """The built-in dataset that the examples came from. They may have been edited since."""

    dataset: Text
    count: Index = 300
    noise: float = 0.1
    seed: Index = 1
    classes: Index = 2


class StandardizationRecord(Schema):
    """The network is fed (x − mean) / scale for each of its inputs, and the weights on show are for that."""

    mean: Row
    scale: Annotated[list[Annotated[float, Field(gt=0)]], FIRST_ERROR_ONLY]


class TableFile(Schema):
    """The file that the examples came from. It stays in the browser, under `key`, so no link holds its other cells."""

    key: Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]
    options: dict[Literal["header", "sheet", "decimal", "variables", "case"], Text] = Field(default={})
    roles: dict[Literal["target", "ignore", "categories", "numbers"], list[Text]] = Field(
        default={}, description="The columns to which the user gave a role. They hold for the next network too."
    )
    rows: Index
    inputs: dict[Text, Index] = Field(description="The place in the table of each of the network's columns.")
    targets: list[Index]
    gaps: dict[Text, list[Index] | None] = Field(
        default={}, description="The rows in which an input was blank. None if they are all those that hold its fill."
    )


class ExamplesRecord(Schema):
    """`x` is None when the examples are the rows of the truth table. `y` is m × K targets, or empty for none."""

    x: MatrixRecord | None
    y: MatrixRecord
    held_out: Index = Field(default=0, description="How many of the last rows are the test set.")
    features: Annotated[list[Feature], Field(max_length=5)] = Field(default=[])
    source: Sampling | None = None
    standardization: StandardizationRecord | None = None
    places: MatrixRecord | None = Field(
        default=None, description="m × 1: where each example stands in the user's own order."
    )
    table: TableFile | None = None


class DescentChoices(Schema):
    """How Play descends, and Backprop's α. A method or rate of None is the one that suits the problem."""

    method: DescentMethod | None = None
    gd_rate: Annotated[float, Field(gt=0)] | None = None
    adam_rate: Annotated[float, Field(gt=0)] | None = None
    perceptron_rate: Annotated[float, Field(gt=0)] | None = None
    momentum: Annotated[float, Field(ge=0, lt=1)] = 0.0
    batch_size: Annotated[int, Field(ge=1, lt=2**31)] | None = None
    shuffle: bool | None = None
    penalty: Penalty = "l2"
    fixed_biases: bool = False
    step_rate: Annotated[float, Field(gt=0)] = 1.0
    one_at_a_time: bool = Field(default=False, description="Whether a step of Backprop takes one example.")


class PositionRecord(Schema):
    """The optimizer's state, which lets any worker go on with a run."""

    epoch: Index = 0
    row: Index = 0
    steps: Index = 0
    moments: MatrixRecord | None = None


class MomentRecord(Schema):
    theta: list[MatrixRecord]
    position: PositionRecord


CurvePoint = Annotated[list[Annotated[float, Field(ge=0)]], Field(min_length=2, max_length=2)]
Curve = Annotated[list[CurvePoint], Field(max_length=1000)]


class RunRecord(Schema):
    """A run.Run, as a document holds it."""

    start: list[MatrixRecord]
    position: PositionRecord = PositionRecord()
    train: Curve = Field(default=[])
    test: Curve = Field(default=[])
    solved: bool = False
    restarts: Index = 0
    stopped: Stopped | None = None
    furthest: MomentRecord | None = None
    options: Text = ""
    since: Index = 0


class TakenRecord(Schema):
    """The weights and J after a step of Backprop, and how it was taken. The start has no `rate`."""

    theta: list[MatrixRecord]
    cost: float
    rate: Annotated[float, Field(gt=0)] | None = None
    row: Index | None = None
    momentum: Annotated[float, Field(ge=0, lt=1)] = 0.0
    fixed_biases: bool = False
    perceptron: bool = False


class HistoryRecord(Schema):
    """A history.History, as a document holds it."""

    problem: int
    rows: Annotated[list[TakenRecord], Field(min_length=1, max_length=1000)]
    first: Index = 0


class View(Schema):
    """What is looked at. A choice that no longer exists falls back to one that does."""

    mode: Mode = "explore"
    notation: Notation | None = Field(default=None, description="Unsaid, it is the one already on show, or else Θ.")
    row: Index = Field(default=0, description="The example fed through the diagram.")
    input: dict[InputKey, float] = Field(
        default={}, description="Values that replace that example's, by 0-based input."
    )
    unit: Annotated[list[Index], Field(min_length=2, max_length=2)] | None = None
    source: Index = Field(default=1, description="With `unit`, picks a weight: the v of Θᵤᵥ.")
    step: Index | None = Field(default=None, description="The layer that a walk through the network has reached.")
    backward: bool = Field(default=False, description="Whether that walk is on its way back, with δ.")
    slopes_of: Index | None = Field(
        default=None, description="The output that Backprop differentiates. Unsaid, it takes J where there is one."
    )
    edge_slopes: bool = Field(default=False, description="Whether Backprop's edges show slopes in place of weights.")
    step_options: bool = Field(default=False, description="Whether Backprop's rarer options are in sight.")
    axes: Annotated[list[Index], Field(min_length=2, max_length=2)] = Field(default=[0, 1])
    page: Index = 0
    pixels: PixelOrder | None = Field(default=None, description="How a picture's pixels are ordered.")
    speed: Annotated[int, Field(ge=1, le=1000)] = Field(default=100, description="Epochs a second, at most.")
    brush: Index | None = Field(default=None, description="The class of the points that clicking the surface adds.")
    surfaces: bool | None = Field(default=None, description="Whether the diagram's units hold their own surfaces.")
    vectors: bool = Field(default=False, description="Whether classes show as their rows of targets.")
    were_separate: bool = Field(default=False, description="Whether softmax made rivals of separate outputs.")
    stand_in: bool = Field(default=False, description="Whether typing a shape made a blank example, to be filled in.")
    composing: bool = Field(default=False, description="Whether a click on a weight or a unit makes it blank.")
    revealed: dict[Text, bool] = Field(default={}, description='The blanks that the reader has opened, or "all".')


class Document(Schema):
    version: Literal[1]
    network: Weights
    examples: ExamplesRecord
    lam: Lambda = 0.0
    view: View = View()
    training: DescentChoices = DescentChoices()
    run: RunRecord | None = None
    history: HistoryRecord | None = None
    blanks: Annotated[list[PlaceKey], FIRST_ERROR_ONLY] = Field(
        default=[], description='The weights and values shown as "?".'
    )
    hide_gates: bool = False
    made_by: Text | None = Field(default=None, description="A built-in network's id, dataset, logic or user.")
    given_lam: float | None = Field(default=None, description="The λ that came with a built-in dataset.")
    origin: Annotated[
        Annotated[Text, Tag("<text>")] | Annotated[Weights, Tag("<other>")],
        Discriminator(text_or_other),
        Field(description="What Reset returns to: a built-in id, or the network as it was opened."),
    ]
    opened_from: str | None = Field(
        default=None, description="The shared link that the work came from. Reset returns to all of it."
    )
