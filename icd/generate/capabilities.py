"""Writes the lists of extensions, and one flat structure each for all features and all chained properties.

Vulkan reports most of these through two or more structures. The driver sets each once, and tables say where it goes.
"""

from registry import Registry, Structure, Variable

# Members whose name differs from the one in VkPhysicalDeviceVulkan11Properties.
RENAMED = {
    ("VkPhysicalDeviceSubgroupProperties", "supportedStages"): "subgroupSupportedStages",
    ("VkPhysicalDeviceSubgroupProperties", "supportedOperations"): "subgroupSupportedOperations",
    ("VkPhysicalDeviceSubgroupProperties", "quadOperationsInAllStages"): "subgroupQuadOperationsInAllStages",
}
EXTENSION_KINDS = ("instance", "device")


def flat_name(structure: Structure, member: Variable) -> str:
    return RENAMED.get((structure.name, member.name), member.name)


def groups(registry: Registry) -> dict[str, list[Structure]]:
    """The structures that each flat one stands for."""
    features = registry.structures_extending("VkPhysicalDeviceFeatures2")
    return {
        "Features": [registry.structure("VkPhysicalDeviceFeatures"), *features],
        "Properties": registry.structures_extending("VkPhysicalDeviceProperties2"),
    }


def flat_structure(name: str, structures: list[Structure]) -> list[str]:
    members = {flat_name(s, m): m.declaration.replace(m.name, flat_name(s, m)) for s in structures for m in s.members}
    return [
        f"struct {name} {{",
        *(f"  {declaration} = {{}};" for declaration in members.values()),
        "\n  static const std::span<const Field> fields;",
        "};\n",
    ]


def field_row(flat: str, structure: Structure, member: Variable) -> str:
    structure_type = structure.structure_type or "core_features"
    return (
        f'    {{"{member.name}", {structure_type}, offsetof({structure.name}, {member.name}), '
        f"offsetof({flat}, {flat_name(structure, member)}), sizeof({structure.name}::{member.name})}},"
    )


def header(registry: Registry) -> list[str]:
    lines = ["#pragma once\n", '#include "icd/api/field.h"\n', "namespace scoria::icd {\n"]
    for name, structures in groups(registry).items():
        lines += flat_structure(name, structures)
    lines += [f"extern const std::span<const VkExtensionProperties> {kind}_extensions;" for kind in EXTENSION_KINDS]
    return [*lines, "\n}  // namespace scoria::icd"]


def table(element: str, span: str, rows: list[str]) -> list[str]:
    array = span.replace("::", "_").lower() + "_table"
    return [f"constexpr {element} {array}[] = {{", *rows, "};", f"const std::span<const {element}> {span} = {array};\n"]


def source(registry: Registry) -> list[str]:
    lines = ['#include "icd/generated/capabilities.h"\n', '#include "icd/wsi/platform_types.h"\n']
    lines += ["namespace scoria::icd {\n"]
    for name, structures in groups(registry).items():
        lines += table("Field", f"{name}::fields", [field_row(name, s, m) for s in structures for m in s.members])
    for kind in EXTENSION_KINDS:
        rows = [f'    {{"{name}", {revision}}},' for name, revision in registry.extensions(kind).items()]
        lines += table("VkExtensionProperties", f"{kind}_extensions", rows)
    return [*lines, "}  // namespace scoria::icd"]
