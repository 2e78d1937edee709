"""Catching mistyped names among a node's arguments and parameter files.

ROS ignores a parameter that no node declares, and a section that matches no node. The robot would
then start on defaults. Both checks raise `InputError`, and take the process's arguments, the node's
full name and the names of its parameters.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import pairwise
from pathlib import Path
from typing import Any

import yaml

from grid_planner.errors import InputError

BUILT_IN = "use_sim_time", "start_type_description_service"
BOOLEANS = dict.fromkeys(("y", "yes", "true", "on"), True) | dict.fromkeys(
    ("n", "no", "false", "off"), False
)
SIMILARITY = 0.82  # difflib's measure. Two letters swapped in a word of six give 0.83.
# Sections that share key names with the planner's, but are not meant for it.
OTHER_NODES = re.compile(r"sandbox|\w+_costmap|\w+_server")


@dataclass(frozen=True)
class _Section:
    """The keys that are given to the nodes whose full name matches `pattern`."""

    pattern: str
    keys: Mapping[str, yaml.Node]

    @property
    def node_name(self) -> str:
        return self.pattern.rpartition("/")[2]

    @property
    def is_shared(self) -> bool:
        return "*" in self.node_name

    def sets_any(self, names: Collection[str]) -> bool:
        return not self.keys.keys().isdisjoint(names)

    def is_for(self, names: Collection[str]) -> bool:
        """Whether it seems to be for a node with these parameters, under whatever name."""
        keys = [key for key in self.keys if key not in BUILT_IN]
        mostly_ours = 2 * sum(key in names for key in keys) > len(keys)
        return mostly_ours and not OTHER_NODES.fullmatch(self.node_name)

    def matches(self, node: str) -> bool:
        # As in rclpy: /* stands for one part of a name, and /** for any number.
        regex = re.escape(self.pattern).replace(r"/\*\*", r"(/\w+)*").replace(r"/\*", r"/\w+")
        return re.fullmatch(regex, node) is not None


def check_names(argv: Sequence[str], node: str, names: Collection[str]) -> None:
    """Refuse an unknown parameter that is meant for this node.

    That is any under the node's own name or given by `-p`. Under a wildcard it may be another
    node's, so it is refused only if it looks like one of ours that the same file lacks.
    """
    known = [*names, *BUILT_IN]

    def check(key: str, source: str, only_if_like: Collection[str] | None = None) -> None:
        if key in known or key.startswith("qos_overrides."):
            return
        meant = _misspelling_of(key, known if only_if_like is None else only_if_like)
        if meant or only_if_like is None:
            hint = f"; did you mean {meant}?" if meant else ""
            raise InputError(f"{node} has no parameter '{key}' ({source}){hint}")

    for file in _ros_arguments(argv, "--params-file"):
        sections = [each for each in _read(file) if each.matches(node)]
        missing = set(known).difference(*(each.keys for each in sections))
        for section in sections:
            for key in section.keys:
                check(key, f"in {file}", missing if section.is_shared else None)
    for rule in _ros_arguments(argv, "-p", "--param"):
        target, _, key = rule.partition(":=")[0].rpartition(":")
        if not target or _Section(f"/{target.lstrip('/')}", {}).matches(node):
            check(key, "given by -p")


def check_sections(argv: Sequence[str], node: str, names: Collection[str]) -> list[str]:
    """Refuse a parameter file that is meant for this node, but does not reach it.

    Returns any other files that have no section for this node, such as Nav2's own.
    """
    files = {file: _read(file) for file in _ros_arguments(argv, "--params-file")}

    def sets_ours(sections: Sequence[_Section]) -> bool:
        return any(each.matches(node) and each.sets_any(names) for each in sections)

    for file, sections in files.items():
        if any(each.matches(node) and not each.is_shared for each in sections):
            continue
        unread = [each for each in sections if not each.matches(node)]
        if sets_ours(sections):
            unread = [each for each in unread if _is_misnamed(each, node)]
        elif any(map(sets_ours, files.values())):
            unread = [each for each in unread if _is_meant_for(each, node, names)]
        else:  # Every parameter would be at its default.
            unread = [each for each in unread if each.node_name != "sandbox"]
        if unread:
            found = ", ".join(each.pattern for each in unread[:5])
            raise InputError(
                f"{file} has no section for this node, {node}, but has {found}; "
                f"put the planner's parameters under '{node}:' or '/**:'"
            )
    return [file for file, found in files.items() if not any(each.matches(node) for each in found)]


def given_values(files: Sequence[str], node: str) -> dict[str, Any]:
    """The parameters that these files give a node, for use before that has started."""
    merged: dict[str, dict[str, yaml.Node]] = {}  # As in ROS, sections of one name merge first.
    for section in (each for file in files for each in _read(file) if each.matches(node)):
        merged.setdefault(section.pattern, {}).update(section.keys)
    values = {key: value for keys in merged.values() for key, value in keys.items()}
    return {key: _typed(value) for key, value in values.items()}


def node_in(file: str, name: str, names: Collection[str]) -> str:
    """The full name of the one node with these parameters that a file is for.

    That node is usually called `name`, but may be renamed, or in any namespace.
    """
    sections = _read(file)
    own = [each for each in sections if each.node_name == name]
    renamed = [each for each in sections if not each.is_shared and each.is_for(names)]
    shared = [each for each in sections if each.is_shared and each.sets_any(names)]
    found = own or renamed or shared
    nodes = {
        re.sub(r"/\*+$", f"/{name}", each.pattern).replace("/**", "").replace("/*", "/any")
        for each in found
    }
    if not nodes:
        raise InputError(
            f"{file} holds no parameters for the planner; they go under "
            f"'{name}:' or '/**:', and then 'ros__parameters:'"
        )
    for node in sorted(nodes):
        if all(each.matches(node) for each in found):
            return node
    raise InputError(f"{file} is for several planners ({', '.join(sorted(nodes)[:5])}); keep one")


def _typed(value: yaml.Node) -> Any:
    """A plain scalar as the number or boolean that it spells, and any other as its text."""
    if not isinstance(value, yaml.ScalarNode) or value.style:
        return value.value
    for kind in (int, float):  # To YAML 1.1, but not to ROS, 1e-1 is text.
        with suppress(ValueError):
            return kind(value.value)
    return BOOLEANS.get(value.value.lower(), value.value)


def _is_misnamed(section: _Section, node: str) -> bool:
    """Whether the section has this node's name with a typing error, or without its namespace."""
    name = node.rpartition("/")[2]
    if section.node_name == name:
        return section.pattern == f"/{name}"
    # planner_1 and planner_2 are two nodes.
    differs = section.node_name.rstrip("_0123456789") != name.rstrip("_0123456789")
    return differs and _misspelling_of(section.node_name, [name]) is not None


def _is_meant_for(section: _Section, node: str, names: Collection[str]) -> bool:
    is_misspelt = _misspelling_of(section.node_name, [node.rpartition("/")[2]]) is not None
    return is_misspelt or section.is_for(names)


def _misspelling_of(word: str, names: Collection[str]) -> str | None:
    """The name that differs from this word by a letter or two, or in case."""
    word = word.lower().replace("-", "_")
    # A word that adds several letters, as smoother does to smooth, is another word.
    alike = [name for name in names if abs(len(name) - len(word)) <= 1 + len(name) // 12]
    return next(iter(get_close_matches(word, alike, 1, SIMILARITY)), None)


def _ros_arguments(argv: Sequence[str], *flags: str) -> Iterator[str]:
    """The values of these flags between `--ros-args` and `--`."""
    is_ros = False
    for word, following in pairwise(argv):
        if word in ("--ros-args", "--"):
            is_ros = word == "--ros-args"
        elif is_ros and word in flags:
            yield following


def _read(file: str) -> list[_Section]:
    # Composed rather than loaded, since ROS merges two sections of one name.
    try:
        documents = list(yaml.compose_all(Path(file).read_bytes(), yaml.BaseLoader))
        return [section for document in documents for section in _sections(document, "")]
    except (OSError, RecursionError, yaml.YAMLError) as error:
        raise InputError(f"cannot read the parameter file {file}: {error}") from error


def _sections(tree: yaml.Node, namespace: str) -> Iterator[_Section]:
    for key, value in tree.value if isinstance(tree, yaml.MappingNode) else ():
        if key.value == "ros__parameters":
            yield _Section(namespace, dict(_keys(value)))
        else:
            yield from _sections(value, f"{namespace}/{key.value.strip('/')}".rstrip("/"))


def _keys(tree: yaml.Node, prefix: str = "") -> Iterator[tuple[str, yaml.Node]]:
    for key, value in tree.value if isinstance(tree, yaml.MappingNode) else ():
        if isinstance(value, yaml.MappingNode):
            yield from _keys(value, f"{prefix}{key.value}.")
        else:
            yield f"{prefix}{key.value}", value
