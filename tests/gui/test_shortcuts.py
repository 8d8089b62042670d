import re
from collections import Counter
from pathlib import Path

from PySide6.QtWidgets import QApplication, QMenu, QTreeWidgetItemIterator

from mshi_desktop.gui.help.shortcuts import keys_by_menu

PAGE = Path(__file__).parents[2] / "docs" / "shortcuts.md"


def test_the_manual_lists_the_keys_of_the_menus(user):
    found = {pair for keys in keys_by_menu(user.window).values() for pair in keys}
    listed = re.findall(r"\| ([^|`]+) \| `([^`]+)`", PAGE.read_text("utf-8"))
    assert set(listed) == {pair for pair in found if not re.fullmatch(r"Category \d", pair[0])}


def test_no_two_commands_share_a_key(user):
    found = {pair for keys in keys_by_menu(user.window).values() for pair in keys}
    shared = [key for key, count in Counter(key for _, key in found).items() if count > 1]
    assert shared == ["Esc"]  # Stop and Let Go are never enabled together.
    for holder in (user.window.menuBar(), *user.window.findChildren(QMenu)):
        letters = re.findall("&(.)", "".join(entry.text() for entry in holder.actions()).lower())
        assert len(letters) == len(set(letters)), [entry.text() for entry in holder.actions()]


def test_the_list_can_be_searched(user):
    user.press("Ctrl+/")
    dialog = QApplication.activeModalWidget()
    user.qtbot.keyClicks(dialog.search, "brush")
    shown = QTreeWidgetItemIterator(dialog.list, QTreeWidgetItemIterator.IteratorFlag.NotHidden)
    assert [(at.value().text(0), at.value().text(1)) for at in shown] == [
        ("Edit", ""),
        ("Brush", "B"),
    ]
    dialog.reject()
