"""The errors that users see. Each message names the place, the cause and the fix."""


class WsiError(Exception):
    """A problem that the user can fix. Front ends show the message and no traceback."""


class SettingsError(WsiError):
    """A setting, option or corpus name is wrong."""


class SourceError(WsiError):
    """An input file is missing, unreadable or ambiguous."""


class ModelError(WsiError):
    """The model cannot be fetched, or cannot predict words."""


class NotReadyError(WsiError):
    """Something was asked for before the step that makes it had finished."""


class StorageError(WsiError):
    """The disk is full, or a stored file is damaged."""


class QueryError(WsiError):
    """A question names a word, sense or format that does not exist."""
