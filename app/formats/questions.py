"""What a file leaves open, and the options that settle it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from ..core.notation import listing
from ..errors import InputError

Answer = TypeVar("Answer")


class OpenQuestion(InputError):
    """The file does not say something that we will not guess. Read it again with `option` set.

    `count` is how many values the answer takes, joined by commas: one per matrix for `activations` and `order`.
    With no `choices` the answer is free text, like `example`.
    """

    def __init__(
        self, option: str, question: str, choices: Sequence[str] = (), *, count: int = 1, example: str | None = None
    ) -> None:
        self.option, self.question, self.choices = option, question, tuple(choices)
        self.count, self.example = count, example
        super().__init__(question, option, advice=self.advice_for(f"`{option}`"))

    def advice_for(self, spelling: str) -> str:
        """How to answer, in an interface that spells the option so."""
        among = f"{'one' if self.count == 1 else self.count} of {listing(self.choices, 12)}"
        return f"Give {spelling}, for example {self.example}" if self.example else f"Give {spelling}: {among}"

    def to_dict(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in ("option", "question", "choices", "count", "example")}


@dataclass
class Findings:
    """What reading a file came across. A table is read on past a doubt or a fault, so that there is one to show."""

    notes: list[str] = field(default_factory=list)
    questions: list[OpenQuestion] = field(default_factory=list)
    """Those that the options answer, and at most one that they do not."""
    obstacle: InputError | None = None
    """The first fault or unanswered question. What was read after it is provisional."""

    def ask(self, question: OpenQuestion, answer: object) -> None:
        is_new = all(asked.option != question.option for asked in self.questions)
        if is_new and (self.obstacle is None or answer is not None):
            self.questions.append(question)
        if answer is None:
            self.stop(question)

    def require(self, question: OpenQuestion, answer: Answer | None) -> Answer:
        """As `ask`, where nothing more can be read without the answer."""
        self.ask(question, answer)
        if answer is None:
            raise question
        return answer

    def stop(self, error: InputError) -> None:
        self.obstacle = self.obstacle or error

    def raise_obstacle(self) -> None:
        if self.obstacle:
            raise self.obstacle

    @contextmanager
    def gathering(self) -> Iterator[None]:
        """For a dialog, which shows what ended the reading beside all else that was found."""
        try:
            yield
        except InputError as error:
            if isinstance(error, OpenQuestion):
                self.ask(error, None)
            self.stop(error)

    def continued(self) -> "Findings":
        """A copy for the next step, which may be taken in more than one way."""
        return replace(self, notes=[*self.notes], questions=[*self.questions])


def as_list(value: str | Sequence[object]) -> list[str]:
    """An option given as a list, or as text with commas."""
    return [str(part).strip() for part in (value.split(",") if isinstance(value, str) else value)]
