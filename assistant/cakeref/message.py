"""Sentences from the lower layers, which know no language but English."""

import errno
from typing import Any, Self


class Message(str):
    """An English sentence that keeps its template and values, so that it can be said again in another language."""

    template: str
    values: dict[str, object]

    def __new__(cls, template: str, /, **values: object) -> Self:
        message = super().__new__(cls, template.format(**values))
        message.template = template
        message.values = values
        return message

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, Any]]:
        return (self.template,), self.values


def cannot_read(file: object, error: OSError) -> Message:
    if isinstance(error, FileNotFoundError | NotADirectoryError):
        return Message("{file}: no such file.", file=file)
    if isinstance(error, IsADirectoryError):
        return Message("{file}: this is a folder, not a file.", file=file)
    if isinstance(error, PermissionError):
        return Message("{file}: no permission to read it.", file=file)
    return Message("{file}: cannot be read ({cause}).", file=file, cause=error.strerror or error)


def cannot_write(file: object, error: OSError) -> Message:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return Message("{file}: cannot be saved, because the disk is full.", file=file)
    if isinstance(error, PermissionError) or error.errno == errno.EROFS:
        return Message("{file}: cannot be saved, because the file or its folder is read-only.", file=file)
    if isinstance(error, FileNotFoundError | NotADirectoryError):
        return Message("{file}: cannot be saved, because its folder does not exist.", file=file)
    return Message("{file}: cannot be saved ({cause}).", file=file, cause=error.strerror or error)
