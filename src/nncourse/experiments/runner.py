"""Get the record of each fit: from the cache if it is there, otherwise from a worker."""

from collections.abc import Sequence

from nncourse.experiments.cache import Cache, keys_of
from nncourse.experiments.fitting import Fit, Record
from nncourse.experiments.pool import fit_in_workers
from nncourse.experiments.progress import Progress

UNSEEDED = "A model with no random_state is fitted afresh each time."
OWN_CODE = "A model that holds your own code is fitted afresh each time, on one core."
UNSAVED = "The fits could not be saved. Set NNCOURSE_CACHE to a folder that you can write to."


class Runner:
    def __init__(self, progress: Progress) -> None:
        self.progress = progress
        self._cache = Cache()

    def records(self, fits: Sequence[Fit]) -> list[Record | None]:
        """None leaves a fit to the caller, where an error in it gets its ordinary traceback."""
        keys = {index: key for index, key in enumerate(keys_of(fits)) if key}
        if len(keys) < len(fits):
            self.progress.note(OWN_CODE)
        found = {index: record for index, key in keys.items() if (record := self._cache.load(key))}
        self.progress.expect(len(fits), reused=len(found))

        def finished(index: int, record: Record) -> None:
            found[index] = record
            if not record.repeatable:
                self.progress.note(UNSEEDED)
            elif not self._cache.save(keys[index], record):
                self.progress.note(UNSAVED)
            self.progress.advance()

        if missing := {index: fits[index] for index in keys if index not in found}:
            fit_in_workers(missing, finished)
            self._cache.trim()
        return [found.get(index) for index in range(len(fits))]
