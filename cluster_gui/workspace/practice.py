"""“Your turn”: the next step of a replay stays hidden until its questions are answered."""

from dataclasses import replace

import numpy as np

from cluster_gui.core.marks import Circles, Highlight, Links, Mark
from cluster_gui.core.text import Text
from cluster_gui.methods.questions import Pick, TypePoint, Verdict
from cluster_gui.methods.steps import Question, Scene, unread
from cluster_gui.workspace.player import Player
from cluster_gui.workspace.replay import Replay
from cluster_gui.workspace.topics import Observable, Topic

Place = tuple[int, int]  # A step, and one of its questions.


class Practice:
    """The question in hand and the score. It steers the player, and gives way when the user does that."""

    def __init__(self, player: Player, topics: Observable) -> None:
        self.is_on = False
        self.question: Question | None = None
        self.chosen: list[int] = []
        self.verdict: Verdict | None = None
        self.scene: Scene | None = None  # What is shown in place of the player's while a step is hidden.
        self._player = player
        self._notify = topics.notify
        self._replay: Replay | None = None
        self._questions: dict[Place, Question] = {}
        self._place: Place = (0, 0)
        self._first_tries: dict[Place, bool] = {}
        self._is_steering = False
        topics.observe(Topic.REPLAY, self._follow_replay)
        topics.observe(Topic.SCENE, self._give_way)

    @property
    def is_possible(self) -> bool:
        return bool(self._questions)

    @property
    def is_open(self) -> bool:
        """Whether a question waits for its answer."""
        return self.question is not None and self.verdict is None

    @property
    def score(self) -> tuple[int, int]:
        """How many questions were right at the first try, and how many were tried."""
        return sum(self._first_tries.values()), len(self._first_tries)

    @property
    def upcoming(self) -> Place | None:
        if self.question:
            return next((place for place in self._questions if place > self._place), None)
        return next((place for place in self._questions if place[0] > self._player.step), None)

    def start(self) -> None:
        """From the step on show; from the beginning if nothing is asked after it."""
        if self.is_possible:
            self.is_on, self._first_tries = True, {}
            self._player.stop()
            self._ask(self.upcoming or min(self._questions))

    def stop(self) -> None:
        if self.is_on:
            self._end()
            self._notify(Topic.SCENE)

    def go_on(self) -> None:
        """To the next question, or after the last to the result."""
        if place := self.upcoming:
            self._ask(place)
        else:
            self._player.go(-1)

    def advance(self) -> None:
        """What a clicker's one button does: show the answer, or else go on."""
        if self.is_open:
            self.give_up()
        else:
            self.go_on()

    def choose(self, option: int) -> None:
        """Choose an option, or take it back. An answer is judged once it is complete."""
        if not (self.is_open and isinstance(self.question, Pick)):
            return
        self.chosen = sorted({*self.chosen} ^ {option})
        if len(self.chosen) == self.question.count:
            self.check()
        else:
            self._hide_step()

    def check(self, typed: str = "") -> None:
        """A UserError says that what is typed cannot be read, and leaves the question open."""
        if self.is_open and isinstance(self.question, Pick):
            self._settle(self.question.judge(self.chosen))
        elif self.is_open and isinstance(self.question, TypePoint):
            self._settle(self.question.judge(typed))

    def give_up(self) -> None:
        if self.is_open and self.question:
            self.chosen = []
            self._settle(Verdict(None, self.question.solution()))

    def _ask(self, place: Place) -> None:
        self._place, self.question = place, self._questions[place]
        self.chosen, self.verdict = [], None
        self._player.stop()
        self._hide_step()

    def _settle(self, verdict: Verdict) -> None:
        self.verdict = verdict
        self._first_tries.setdefault(self._place, bool(verdict.is_right))
        step, number = self._place
        if (step, number + 1) in self._questions:
            self._hide_step()
        else:
            self._show(step, None)

    def _hide_step(self) -> None:
        """Show the step before, without its measurements, and with what the question gives."""
        replay, question, (step, _) = self._replay, self.question, self._place
        assert replay
        assert question
        result = replay.result
        blank = Scene(Text("Before the first step"), result.algorithm.about.summary, unread(result.data), 0)
        before = replay[step - 1] if step else blank
        marks: list[Mark] = [
            mark
            for mark in before.marks
            if not (isinstance(mark, Highlight | Circles) or (isinstance(mark, Links) and mark.dashed))
        ]
        if self.chosen and isinstance(question, Pick) and question.count != 1:
            marks.append(Highlight(np.vstack([question.options[each].positions for each in self.chosen])))
        self._show(max(step - 1, 0), replace(before, marks=[*marks, *question.marks], table=question.given))

    def _show(self, step: int, scene: Scene | None) -> None:
        self.scene, self._is_steering = scene, True
        try:
            self._player.go(step)
        finally:
            self._is_steering = False
        self._notify(Topic.PRACTICE)

    def _give_way(self) -> None:
        if self._is_steering or not self.is_on:
            return
        if self._player.scene is None:
            self._end()
        else:
            self.question = self.verdict = self.scene = None
            self._notify(Topic.PRACTICE)

    def _follow_replay(self) -> None:
        replay = self._player.replay
        if replay is self._replay:
            return
        self._replay = replay
        self._questions = {
            (step, number): question
            for step, scene in enumerate(replay.steps if replay and not replay.batched else ())
            for number, question in enumerate(scene.questions)
        }
        self._end()

    def _end(self) -> None:
        self.is_on = False
        self.question = self.verdict = self.scene = None
        self._notify(Topic.PRACTICE)
