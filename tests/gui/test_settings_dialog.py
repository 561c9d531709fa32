import pytest
from PySide6.QtWidgets import QDialogButtonBox

from phylo_core import ROOT, Settings
from phylo_core.settings import DEFAULTS, METHODS
from phylo_gui.case.settings import SettingsDialog

Button = QDialogButtonBox.StandardButton


@pytest.fixture
def dialog(user):
    user.press("Settings")
    return user.dialog(SettingsDialog)


def test_forest_settings_keep_the_result_on_show(user, photos):
    user.analyse(photos)
    user.click_image("half.jpg")
    user.press("Settings")
    dialog = user.dialog(SettingsDialog)
    dialog.gamma.setValue(1.5)
    dialog.noise.setValue(2)
    dialog.rounds.setValue(7)
    dialog.trees.setValue(99)
    dialog.fused["aok"].setChecked(False)
    user.click(dialog.buttons.button(Button.Ok))
    user.wait()
    assert user.session.analysis.settings == Settings(
        method="paper", gamma=1.5, noise=0.02, rounds=7, trees=4, fused=("aob", "eaob")
    )
    assert set(user.session.analysis.forests["fusion"]) == {ROOT}
    assert user.selected == "half.jpg"
    assert user.session.docket.case.settings == user.session.analysis.settings


def test_another_method_analyses_again(user, photos):
    user.analyse(photos)
    user.press("Settings")
    user.press("Restore defaults")
    user.press("OK")
    user.wait()
    assert user.session.analysis.probabilities is not None


@pytest.mark.parametrize("method", METHODS)
def test_each_method_brings_its_own_defaults(dialog, method):
    dialog.method.setCurrentIndex(dialog.method.findData(method))
    assert dialog.settings() == Settings(method=method)
    offered = [key for key, box in dialog.fused.items() if box.isVisible()]
    assert offered == list(DEFAULTS[method].weights)


def test_at_least_one_algorithm_must_vote(user, dialog):
    for box in dialog.fused.values():
        box.setChecked(False)
    assert not dialog.buttons.button(Button.Ok).isEnabled()
    user.click(dialog.buttons.button(Button.RestoreDefaults))
    assert dialog.settings() == Settings()


def test_cancel_changes_nothing(user, dialog):
    dialog.rounds.setValue(3)
    user.click(dialog.buttons.button(Button.Cancel))
    assert user.session.settings == Settings(method="paper")
