"""Which changes are work that would be missed, rather than a look at a file under various settings."""

from dataclasses import dataclass
from typing import Self
from weakref import ref

from cluster_gui.workspace.project import Project


@dataclass(frozen=True)
class Baseline:
    """How some data was when it was opened or last saved. It keeps no table alive."""

    state: tuple[object, ...]
    is_saved: bool

    @classmethod
    def of(cls, project: Project, *, is_saved: bool) -> Self:
        document = project.document
        state: tuple[object, ...] = (
            [_Same(column.values) for column in document.table.columns],
            (document.preparation.left_out, document.preparation.subsets),  # Rows that were picked by hand.
            {slot: name.text for slot, name in document.names.items()},
            [
                (_Same(run.document.table), run.document.preparation, run.document.algorithm)
                for run in project.pinned
            ],
        )
        if is_saved:  # In a project, the settings are part of the work.
            roles = [
                (column.name, column.role, column.measure, column.order) for column in document.table.columns
            ]
            state += (roles, document.table.feature_order, document.preparation, document.algorithm)
        return cls(state, is_saved)

    def lacks(self, project: Project) -> bool:
        return len(project.document.table) > 0 and self != self.of(project, is_saved=self.is_saved)


NOTHING = Baseline((), False)  # For work that is in no file, such as what was recovered.


class _Same:
    """Equal to another for the very same object, while that lives."""

    def __init__(self, value: object) -> None:
        self.value = ref(value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and self.value() is other.value() is not None
