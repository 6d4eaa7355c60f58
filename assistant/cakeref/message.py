"""Sentences that are made before their reader's language is known. `Translator.say` translates them."""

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


def mark(template: str) -> str:
    """Marks a text for the translators where it is stored now and translated later."""
    return template


def shortened(text: str, longest: int) -> str:
    """Users' text, cut to a length that a sentence or a label can hold."""
    return text if len(text) <= longest else f"{text[: longest - 1]}…"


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


def newer_format(file: object, found: int | str) -> Message:
    return Message("{file}: made by a newer cakeref (format {found}). Update cakeref.", file=file, found=found)
