"""Writes, from vk.xml, a table of names for each Vulkan enumeration that a key holds.

Usage: enum_names.py REGISTRY OUTPUT.
It takes the enumerators of the core and of EXTENSIONS, without their prefix.
"""

import sys
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

TABLES = {
    "VkFormat": "format",
    "VkBlendFactor": "blend_factor",
    "VkBlendOp": "blend_op",
    "VkBlendOverlapEXT": "blend_overlap",
    "VkLogicOp": "logic_op",
}
EXTENSIONS = ["VK_EXT_blend_operation_advanced"]


def table(registry: Element, enumeration: str, stem: str) -> str:
    items = registry.findall(f"enums[@name='{enumeration}']/enum")
    for version in registry.findall("feature"):
        if "vulkan" in version.attrib["api"].split(","):
            items += version.findall(f"require/enum[@extends='{enumeration}']")
    for extension in EXTENSIONS:
        items += registry.findall(f"extensions/extension[@name='{extension}']/require/enum[@extends='{enumeration}']")
    names = dict.fromkeys(item.attrib["name"] for item in items if "alias" not in item.attrib)
    prefix = f"VK_{stem.upper()}_"
    rows = "".join(f'    {{{name}, "{name.removeprefix(prefix)}"}},\n' for name in names)
    return f"constexpr EnumName {stem}_table[] = {{\n{rows}}};\n"


def main(registry: str, output: str) -> None:
    root = ElementTree.parse(registry).getroot()
    Path(output).write_text("".join(table(root, *item) for item in TABLES.items()), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
