"""The dialog that edits `Settings`."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDoubleSpinBox,
    QFormLayout,
    QLayout,
    QSpinBox,
    QWidget,
)

from phylo_core import Settings
from phylo_core.settings import ALGORITHMS, DEFAULTS, MAX_ROUNDS, METHODS
from phylo_gui.widgets.forms import Button, buttons
from phylo_gui.widgets.parts import STRETCH, column, frame, paragraph, row

GAMMA_STEP = 0.1
HINT_WIDTH = 380


class SettingsDialog(QDialog):
    """`images` limits the number of trees, when it is known how many images there are."""

    def __init__(self, parent: QWidget, settings: Settings, images: int | None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Analysis settings")
        self.method = QComboBox()
        for key, words in METHODS.items():
            self.method.addItem(words, key)
        self.trees = QSpinBox(maximum=images or 99_999)
        self.trees.setSpecialValueText("Not known")
        self.gamma = QDoubleSpinBox(maximum=100, singleStep=GAMMA_STEP)
        self.noise = QDoubleSpinBox(maximum=100, singleStep=0.5, suffix=" %")
        self.rounds = QSpinBox(minimum=1, maximum=MAX_ROUNDS, singleStep=10)
        self.fused = {key: QCheckBox(name) for key, name in ALGORITHMS.items() if key != "fusion"}
        self.buttons = buttons(self, "OK")
        self.buttons.addButton(Button.RestoreDefaults).setText("Restore defaults")

        form, voters = QFormLayout(), frame("", row(*self.fused.values(), STRETCH, spacing=14))
        form.setHorizontalSpacing(18)
        form.setVerticalSpacing(4)
        for name, field, hint in (
            ("&Method", self.method, "How each pair of images is compared."),
            ("Number of &trees", self.trees, "Set it only if you know it. It replaces γ."),
            (
                "&Stop rule γ",
                self.gamma,
                "AOK and AOB stop linking when the cost jumps by this many standard deviations. "
                "A lower value gives more trees.",
            ),
            (
                "&Noise",
                self.noise,
                "How far each round shakes the costs, as a share of their spread.",
            ),
            ("&Rounds", self.rounds, "How many times the algorithms vote."),
            ("Fused algorithms", voters, "Those that vote in the fusion. Choose at least one."),
        ):
            note = paragraph(hint, "muted", size=12)
            note.setMinimumWidth(HINT_WIDTH)
            note.setContentsMargins(0, 0, 0, 9)
            note.setAlignment(Qt.AlignmentFlag.AlignTop)
            form.addRow(name, field)
            form.addRow("", note)
        self.setLayout(layout := column(form, self.buttons, margins=(20, 18), spacing=10))
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)

        self.method.currentIndexChanged.connect(self._take_method)
        self.trees.valueChanged.connect(self._validate)
        for box in self.fused.values():
            box.toggled.connect(self._validate)
        self.buttons.button(Button.RestoreDefaults).clicked.connect(self._restore)
        self._load(settings)

    def settings(self) -> Settings:
        """A value that is the method's own is given as None, as the core would have it."""
        defaults = DEFAULTS[method := self.method.currentData()]
        gamma, noise = self.gamma.value(), round(self.noise.value() / 100, 6)
        return Settings(
            method=method,
            gamma=None if gamma < 0 or gamma == defaults.gamma else gamma,
            noise=None if noise == defaults.noise else noise,
            rounds=self.rounds.value(),
            trees=self.trees.value() or None,
            fused=None if self._voters() == tuple(defaults.weights) else self._voters(),
        )

    def _load(self, settings: Settings) -> None:
        self.method.setCurrentIndex(self.method.findData(settings.method))
        self.trees.setValue(settings.trees or 0)
        self.rounds.setValue(settings.rounds)
        optional = settings.defaults.gamma is None
        self.gamma.setMinimum(-GAMMA_STEP if optional else 0)
        self.gamma.setSpecialValueText("Not used" if optional else "")
        self.gamma.setValue(-GAMMA_STEP if settings.gamma_used is None else settings.gamma_used)
        self.noise.setValue(settings.noise_used * 100)
        for key, box in self.fused.items():
            box.setVisible(key in settings.defaults.weights)
            box.setChecked(key in settings.voters)

    def _take_method(self) -> None:
        trees, rounds = self.trees.value() or None, self.rounds.value()
        self._load(Settings(method=self.method.currentData(), trees=trees, rounds=rounds))

    def _restore(self) -> None:
        self._load(Settings())

    def _voters(self) -> tuple[str, ...]:
        return tuple(key for key, box in self.fused.items() if box.isChecked())

    def _validate(self) -> None:
        self.gamma.setEnabled(not self.trees.value())
        self.buttons.button(Button.Ok).setEnabled(bool(self._voters()))
