"""Prints the rows of ask.cpp's table: every feature and comparable limit in vk.xml, which is its argument."""

import sys
from pathlib import Path

from registry import Registry, Variable, minor_version

SENSES = {"bitmask": "flags", "max": "higher", "bits": "higher", "min": "lower", "range": "range"}
FEATURES = "VkPhysicalDeviceFeatures2"
PROPERTIES = "VkPhysicalDeviceProperties2"


def print_structure(registry: Registry, name: str, providers: set[str], members: list[Variable], path: str) -> None:
    """`path` leads from the structure to the members."""
    structure = registry.structure(name)
    is_features = FEATURES in (name, *structure.extends)
    minors = [minor for minor in map(minor_version, providers) if minor is not None]
    version = f"VK_API_VERSION_1_{min(minors)}" if minors else "UINT32_MAX"
    extensions = ", ".join(f'"{each}"' for each in sorted(providers) if minor_version(each) is None)
    for member in members:
        if sense := "feature" if is_features else SENSES.get(member.limit.split(",")[0]):
            print(
                f'{{"{member.name}", Sense::{sense}, {structure.structure_type}, sizeof({name}), {version}, '
                f"{{{extensions}}}, offsetof({name}, {path}{member.name}), "
                f"read<decltype({name}::{path}{member.name})>}},"
            )


def main() -> None:
    registry = Registry(Path(sys.argv[1]))
    providers = registry.providers()
    for head, core, path in [
        (FEATURES, "VkPhysicalDeviceFeatures", "features."),
        (PROPERTIES, "VkPhysicalDeviceLimits", "properties.limits."),
    ]:
        print_structure(registry, head, {"VK_VERSION_1_0"}, registry.structure(core).members, path)
        for each in registry.structures_extending(head):
            print_structure(registry, each.name, providers[each.name], each.members, "")


if __name__ == "__main__":
    main()
