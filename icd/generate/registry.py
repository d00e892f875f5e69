"""Reads from vk.xml the part of Vulkan that Scoria offers: the core up to 1.3 and a list of extensions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

NEWEST_MINOR_VERSION = 3

# Names of versions and extensions. A condition holds if all the names in any one of its terms are enabled.
Term = frozenset[str]
Condition = list[Term]


@dataclass(frozen=True)
class Variable:
    """A command's parameter or a structure's member."""

    name: str
    type: str
    declaration: str
    length: str  # What counts the elements that it points to, if anything does.
    optional: bool
    limit: str  # For a property: how to compare two values, such as "max" or "min,pot".

    @property
    def is_const(self) -> bool:
        return self.declaration.startswith("const ")

    @property
    def indirections(self) -> int:
        return self.declaration.count("*")


@dataclass(frozen=True)
class Command:
    name: str
    result: str
    success_codes: list[str]
    parameters: list[Variable]


@dataclass(frozen=True)
class Structure:
    name: str
    structure_type: str  # Its VkStructureType, if it has one.
    extends: list[str]
    members: list[Variable]  # Without sType and pNext.


def minor_version(name: str) -> int | None:
    """Newer registries split each version into parts, such as VK_COMPUTE_VERSION_1_1."""
    match = re.fullmatch(r"VK_(?:[A-Z]+_)?VERSION_1_(\d+)", name)
    return int(match[1]) if match else None


def vendorless(name: str) -> str:
    return re.sub(r"(KHR|EXT)$", "", name)


def both(left: Condition, right: Condition) -> Condition:
    return [a | b for a in left for b in right]


def parse_condition(text: str) -> Condition:
    """In the registry '+' is 'and' and ',' is 'or'. They bind alike, from left to right."""
    tokens = iter(re.findall(r"[\w:]+|[+,()]", text))

    def parse_group() -> Condition:
        condition: Condition = [frozenset()]
        operator = "+"
        for token in tokens:
            if token == ")":
                break
            if token in "+,":
                operator = token
                continue
            operand = parse_group() if token == "(" else [frozenset([token])]
            condition = both(condition, operand) if operator == "+" else condition + operand
        return condition

    return parse_group()


def _children(parent: Element, path: str) -> list[Element]:
    """The registry also describes Vulkan SC."""
    return [child for child in parent.findall(path) if "vulkan" in child.get("api", "vulkan").split(",")]


def _is_in_core_header(extension: Element) -> bool:
    return "vulkan" in extension.get("supported", "").split(",") and not extension.get("platform")


def _variable(element: Element) -> Variable:
    for comment in element.findall("comment"):
        element.remove(comment)
    return Variable(
        name=element.findtext("name", ""),
        type=element.findtext("type", ""),
        declaration=" ".join("".join(element.itertext()).split()),
        length=element.get("len", ""),
        optional=element.get("optional", "").startswith("true"),
        limit=element.get("limittype", ""),
    )


class Registry:
    def __init__(self, path: Path, extension_names: list[str] | None = None) -> None:
        """With no names, it has every extension that vulkan_core.h declares."""
        root = ElementTree.parse(path).getroot()
        self._types = {e.get("name") or e.findtext(".//name", ""): e for e in _children(root, "types/type")}
        self._commands = {e.get("name") or e.findtext("proto/name", ""): e for e in _children(root, "commands/command")}
        known = {e.attrib["name"]: e for e in root.findall("extensions/extension")}
        if extension_names is None:
            extension_names = [name for name, extension in known.items() if _is_in_core_header(extension)]
        self._extensions = {name: known[name] for name in sorted(extension_names)}
        self._versions = [e for e in _children(root, "feature") if self._offers(e.attrib["name"])]

    def extensions(self, kind: str) -> dict[str, str]:
        """The 'instance' or 'device' extensions, each with the macro that holds its revision."""
        return {
            name: next(e.attrib["name"] for e in extension.iter("enum") if e.attrib["name"].endswith("_SPEC_VERSION"))
            for name, extension in self._extensions.items()
            if extension.get("type") == kind
        }

    def command_conditions(self) -> dict[str, Condition]:
        """Every offered command, aliases too, and what must be enabled to get it."""
        conditions: dict[str, Condition] = {}
        for name, condition in self._required("command"):
            conditions.setdefault(name, []).extend(condition)
        return dict(sorted(conditions.items()))

    def providers(self) -> dict[str, set[str]]:
        """For each type, the versions and extensions that give it, whatever else they need for that."""
        owners: dict[str, set[str]] = {}
        for owner in [*self._versions, *self._extensions.values()]:
            for element in owner.findall("require/type"):
                name = element.attrib["name"]
                owners.setdefault(self._types[name].get("alias", name), set()).add(owner.attrib["name"])
        return owners

    def command(self, name: str) -> Command:
        """Follows aliases."""
        element = self._commands[name]
        if alias := element.get("alias"):
            return self.command(alias)
        parameters = [_variable(parameter) for parameter in _children(element, "param")]
        return Command(name, element.findtext("proto/type", ""), element.get("successcodes", "").split(","), parameters)

    def structure(self, name: str) -> Structure:
        element = self._types[name]
        members = _children(element, "member")
        return Structure(
            name=name,
            structure_type=members[0].get("values", ""),
            extends=element.get("structextends", "").split(","),
            members=[member for member in map(_variable, members) if member.name not in ("sType", "pNext")],
        )

    def structures_extending(self, base: str) -> list[Structure]:
        structures = map(self.structure, self._required_types("struct"))
        return [structure for structure in structures if base in structure.extends]

    def handles(self) -> list[str]:
        return self._required_types("handle")

    def _offers(self, name: str) -> bool:
        minor = minor_version(name)
        return name in self._extensions if minor is None else minor <= NEWEST_MINOR_VERSION

    def _required(self, tag: str) -> Iterator[tuple[str, Condition]]:
        for owner in [*self._versions, *self._extensions.values()]:
            for block in _children(owner, "require"):
                condition = parse_condition(owner.attrib["name"])
                for attribute in ("feature", "extension", "depends"):  # The last replaces the others from 1.3.241.
                    condition = both(condition, parse_condition(block.get(attribute, "")))
                if offered := [term for term in condition if all(map(self._offers, term))]:
                    yield from ((element.attrib["name"], offered) for element in _children(block, tag))

    def _required_types(self, category: str) -> list[str]:
        names = {self._types[name].get("alias", name) for name, _ in self._required("type")}
        return sorted(name for name in names if self._types[name].get("category") == category)
