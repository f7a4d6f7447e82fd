"""The errors that nerpipe raises on purpose. Each message names the cause and the remedy."""


class NerpipeError(Exception):
    """A problem that the user can act on. The CLI prints it without a traceback."""


class SourceError(NerpipeError):
    """A file can't be read as it is. Nothing from this reading of it is kept."""


class DamagedSourceError(SourceError):
    """A file is cut off or corrupt part-way. What was read before that point is sound."""


class UnreadableDocumentError(SourceError):
    """A file that holds a single document can't be read.

    If the file is inside an archive, it is rejected and the rest of the archive is still read.
    """


class IncompleteRunError(NerpipeError):
    """Some files or shards failed. The rest of the run's work is stored."""
