"""An unexpected error goes to standard error and a log, and the window says so and carries on."""

import sys
import traceback
from types import TracebackType

from engine.files.folders import log, log_path
from engine.messages import Refusal
from gui.kit import Kit


def report_errors(kit: Kit) -> None:
    seen: set[str] = set()

    def report(
        kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        if isinstance(error, Refusal):
            kit.refuse(error)
            return
        text = "".join(traceback.format_exception(kind, error, trace))
        if text not in seen:
            seen.add(text)
            print(text, file=sys.stderr)
            log(text)
        notice = Refusal("window.unexpected", path=str(log_path()))
        if notice.message not in kit.workspace.notice.sentences:  # drawing it may be what fails
            kit.refuse(notice)

    kit.root.report_callback_exception = report
