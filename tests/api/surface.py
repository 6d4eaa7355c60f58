"""Describes the public surface in lines of text, so that a release's lines can be compared with today's."""

import dataclasses
import enum
import inspect

COLOURS = ("red", "blue", "yellow", "purple")


def python_lines(*modules):
    for module in modules:
        for name in module.__all__:
            thing, path = getattr(module, name), f"{module.__name__}.{name}"
            yield path
            if inspect.isclass(thing):
                yield from _class_lines(path, thing)
            elif inspect.isfunction(thing):
                yield from _parameter_lines(path, thing)


def _class_lines(path, kind):
    yield from (f"{path} is a {base.__name__}" for base in kind.__mro__[1:-1] if _is_stable(base))
    if issubclass(kind, enum.Enum):
        yield from (f"{path}.{member.name} = {member.value!r}" for member in kind)
    elif _is_ours(kind.__init__) or dataclasses.is_dataclass(kind) or issubclass(kind, tuple):
        yield from _parameter_lines(path, kind)
    names = {name for base in kind.__mro__ if _is_ours(base) for name in (*vars(base), *inspect.get_annotations(base))}
    for name in sorted(name for name in names if not name.startswith("_")):
        member = getattr(kind, name, None)
        if inspect.isroutine(member) and _is_ours(member):
            yield from _parameter_lines(f"{path}.{name}", member)
        elif not isinstance(member, enum.Enum) or not issubclass(kind, enum.Enum):
            yield f"{path}.{name}"


def _is_ours(thing):
    return getattr(thing, "__module__", "").startswith("cakeref")


def _is_stable(base):
    """Python's own private and helper classes differ between its versions."""
    return not base.__name__.startswith("_") and (_is_ours(base) or base.__module__ == "builtins")


def _parameter_lines(path, function):
    parameters = [one for one in inspect.signature(function).parameters.values() if one.name != "self"]
    yield f"{path}({', '.join(one.name for one in parameters if one.default is one.empty)})"
    for position, one in enumerate(parameters):
        if one.default is not one.empty:
            default = repr(one.default) if isinstance(one.default, int | str | None) else "..."
            yield f"{path}({one.name}={default}) {'by name' if one.kind is one.KEYWORD_ONLY else f'at {position}'}"


def command_lines(path, command):
    required = [one.name for one in command.params if one.required]
    yield f"{path} needs {' '.join(required) or 'nothing'}"
    for one in command.params:
        takes = "" if getattr(one, "is_flag", False) else " VALUE..." if one.multiple or one.nargs < 0 else " VALUE"
        yield from (f"{path} {spelling}{takes}" for spelling in one.opts)
    for name, inner in getattr(command, "commands", {}).items():
        yield from command_lines(f"{path} {name}", inner)


def json_lines(path, value):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from json_lines(f"{path}.{'COLOUR' if key in COLOURS else key}", inner)
    elif isinstance(value, list):
        yield f"{path}: list"
        for inner in value:
            yield from json_lines(f"{path}[]", inner)
    elif value is not None:
        yield f"{path}: {'number' if type(value) in (int, float) else type(value).__name__}"
