"""What a reader has to say beside the text: notes for a person, doubts for the gate, and what it left out."""

from collections import defaultdict

from clausegate.core.reading import Doubt, DoubtKind

_LISTED = 20  # Places for each kind of doubt. A decision must fit a workflow state.


class Remarks:
    def __init__(self) -> None:
        self.notes: dict[str, None] = {}
        self.left_out: list[str] = []
        self._places: dict[DoubtKind, dict[str, None]] = defaultdict(dict)

    def note(self, text: str) -> None:
        self.notes[text] = None

    def leave_out(self, text: str, note: str = "") -> None:
        """Account for text of the file that is not written, so that the cross-check does not report it as lost."""
        if text.strip():
            self.left_out.append(text)
            if note:
                self.note(note)

    def doubt(self, kind: DoubtKind, place: str = "") -> None:
        if len(self._places[kind]) < _LISTED:
            self._places[kind][place[:300]] = None

    @property
    def doubts(self) -> tuple[Doubt, ...]:
        return tuple(Doubt(kind, place) for kind, places in self._places.items() for place in places)
