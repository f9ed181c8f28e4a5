"""An unexpected error goes to standard error and a log, and the window says so and carries on."""

import sys
import traceback
from contextlib import suppress
from datetime import datetime
from types import TracebackType

from engine.files.preferences import log_path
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
        if text in seen:  # an error in drawing would come again with the notice of it
            return
        seen.add(text)
        print(text, file=sys.stderr)
        with suppress(OSError):
            log_path().parent.mkdir(parents=True, exist_ok=True)
            with log_path().open("a", encoding="utf-8", errors="replace") as log:
                log.write(f"{datetime.now():%Y-%m-%d %H:%M:%S}\n{text}\n")
        kit.refuse(Refusal("window.unexpected", path=str(log_path())))

    kit.root.report_callback_exception = report
