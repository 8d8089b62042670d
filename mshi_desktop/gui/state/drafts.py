"""Show a method's draft while its settings are ahead of the result."""

from PySide6.QtCore import QObject

from mshi_desktop.gui.state.session import Session
from mshi_desktop.gui.state.view import View
from mshi_desktop.gui.worker import Workers


class Drafts(QObject):
    def __init__(self, session: Session, view: View, workers: Workers) -> None:
        super().__init__(view)
        self._session, self._view, self._worker = session, view, workers.new("drafter")
        for signal in (session.recipe_changed, session.result_changed):
            signal.connect(self._request)

    def _request(self) -> None:
        recipe, result = self._session.recipe, self._session.result
        if result is None or (result.last and result.recipe.method == recipe.method):
            alike = False
        else:
            alike = recipe.runs_like(result.recipe.model_copy(update={"method": recipe.method}))
        if result and alike and recipe.method.name == result.recipe.method.name:
            working = result.history.working
            self._worker.follow(
                lambda _job: recipe.method.draft(working),
                lambda draft: self._view.change(draft=draft),
            )
        else:
            self._worker.drop()
            self._view.change(draft=None)
