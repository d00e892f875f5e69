"""Writes the C++ signature of each command's implementation, the thunk that calls it, and the table of names.

An implementation is named in snake case, without "vk" or a vendor suffix. Its parameters are the command's, but:
- A handle is a pointer to its object. The first is a reference, unless it may be null.
- An array with its count is a span, and one that the driver counts is an OutArray.
- A pointer to one thing that may not be null is a reference.
It returns void if VK_SUCCESS is the command's only success code, and throws to fail.
"""

import re
from dataclasses import dataclass

from registry import Command, Registry, Term, Variable, minor_version, vendorless

# By a command's first parameter. Any other command is global.
SCOPES = {
    "VkInstance": "instance",
    "VkPhysicalDevice": "physical_device",
    "VkDevice": "device",
    "VkQueue": "device",
    "VkCommandBuffer": "device",
}

# Correct programs expect an error code from these, so they can return one without an error message.
ROUTINE_FAILURES = {
    "vkAllocateDescriptorSets",
    "vkGetPhysicalDeviceImageFormatProperties",
    "vkGetPhysicalDeviceImageFormatProperties2",
}


@dataclass(frozen=True)
class Argument:
    declaration: str
    value: str
    absorbs: str = ""  # The count parameter that it takes the place of.


def class_name(handle: str) -> str:
    """A Surface is the engine's word for texels in memory."""
    return "WindowSurface" if handle == "VkSurfaceKHR" else vendorless(handle).removeprefix("Vk")


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()


def implementation_name(command: Command) -> str:
    return snake_case(vendorless(command.name).removeprefix("vk"))


def convert_pointer(parameter: Variable, command: Command) -> Argument | None:
    name = parameter.name
    const = "const " if parameter.is_const else ""
    count = next((other for other in command.parameters if other.name == parameter.length), None)
    if parameter.type == "void":
        if count and not count.indirections:
            element = f"{const}std::byte"
            return Argument(f"std::span<{element}>", f"{{static_cast<{element}*>({name}), {count.name}}}", count.name)
    elif count and count.indirections:
        return Argument(f"OutArray<{parameter.type}>", f"{{{count.name}, {name}}}", count.name)
    elif count:
        size = f"{name} ? {count.name} : 0" if parameter.optional else count.name
        return Argument(f"std::span<{const}{parameter.type}>", f"{{{name}, {size}}}", count.name)
    elif not parameter.length and not parameter.optional:
        return Argument(f"{const}{parameter.type}&", f"*{name}")
    return None


def convert(parameter: Variable, command: Command, handles: list[str]) -> Argument:
    if parameter.type in handles and not parameter.indirections:
        if parameter is command.parameters[0] and not parameter.optional:
            return Argument(f"{class_name(parameter.type)}&", f"*unwrap({parameter.name})")
        return Argument(f"{class_name(parameter.type)}*", f"unwrap({parameter.name})")
    converted = convert_pointer(parameter, command) if parameter.indirections == 1 else None
    return converted or Argument(re.sub(rf" ?\b{parameter.name}\b", "", parameter.declaration), parameter.name)


def arguments(command: Command, handles: list[str]) -> list[Argument]:
    converted = {parameter.name: convert(parameter, command, handles) for parameter in command.parameters}
    counts = {argument.absorbs for argument in converted.values()}
    return [argument for name, argument in converted.items() if name not in counts]


def fails_only_by_throwing(command: Command) -> bool:
    return command.success_codes == ["VK_SUCCESS"] and command.name not in ROUTINE_FAILURES


def declaration(command: Command, handles: list[str]) -> str:
    result = "void" if fails_only_by_throwing(command) else command.result
    parameters = ", ".join(argument.declaration for argument in arguments(command, handles))
    return f"{result} {implementation_name(command)}({parameters});"


def call_body(command: Command, handles: list[str]) -> list[str]:
    call = f"api::{implementation_name(command)}({', '.join(a.value for a in arguments(command, handles))});"
    return [call, "return VK_SUCCESS;"] if fails_only_by_throwing(command) else [f"return {call}"]


def thunk(command: Command, body: list[str]) -> str:
    first = command.parameters[0]
    source = f"unwrap({first.name})" if first.type in SCOPES else "no_instance"
    report = f'report_failure({source}, "{command.name}");'
    handler = {"void": [report], "VkResult": [f"return {report}"]}.get(command.result, [report, "return {};"])
    parameters = ", ".join(f"[[maybe_unused]] {parameter.declaration}" for parameter in command.parameters)
    lines = [
        f"VKAPI_ATTR {command.result} VKAPI_CALL {command.name}({parameters}) try {{",
        *(f"  {line}" for line in body),
        "} catch (...) {",
        *(f"  {line}" for line in handler),
        "}\n",
    ]
    return "\n".join(lines)


def table_row(name: str, command: Command, term: Term) -> str:
    scope = SCOPES.get(command.parameters[0].type, "global")
    minor = max(minor_version(required) or 0 for required in term)
    extensions = ", ".join(f'"{required}"' for required in sorted(term) if minor_version(required) is None)
    return (
        f'    {{"{name}", reinterpret_cast<PFN_vkVoidFunction>(thunks::{command.name}), CommandScope::{scope}, '
        f"VK_API_VERSION_1_{minor}, {{{extensions}}}}},"
    )


def offered_commands(registry: Registry) -> list[Command]:
    return list({command.name: command for command in map(registry.command, registry.command_conditions())}.values())


def header(registry: Registry) -> list[str]:
    handles = registry.handles()
    lines = [
        "#pragma once\n",
        "#include <vulkan/vulkan_core.h>\n",
        "#include <cstddef>",
        "#include <span>\n",
        '#include "icd/api/out_array.h"',
        '#include "icd/wsi/platform_types.h"\n',
        "namespace scoria::icd {\n",
    ]
    for handle in handles:
        name = class_name(handle)
        lines += [
            f"class {name};",
            f"inline {name}* unwrap({handle} handle) {{ return reinterpret_cast<{name}*>(handle); }}",
            f"inline {handle} wrap({name}* object) {{ return reinterpret_cast<{handle}>(object); }}\n",
        ]
    declarations = [declaration(c, handles) for c in offered_commands(registry)]
    return [*lines, "namespace api {\n", *declarations, "\n}  // namespace api", "}  // namespace scoria::icd"]


def source(registry: Registry) -> list[str]:
    handles = registry.handles()
    thunks = [thunk(c, call_body(c, handles)) for c in offered_commands(registry)]
    rows = [
        table_row(name, registry.command(name), term)
        for name, condition in registry.command_conditions().items()
        for term in condition
    ]
    return [
        '#include "icd/generated/entry_points.h"\n',
        '#include "icd/api/entry_point_table.h"',
        '#include "icd/api/failure.h"\n',
        "namespace scoria::icd {",
        "namespace {",
        "namespace thunks {\n",
        *thunks,
        "}  // namespace thunks\n",
        "const EntryPoint table[] = {",
        *rows,
        "};\n",
        "}  // namespace\n",
        "const std::span<const EntryPoint> entry_points = table;\n",
        "}  // namespace scoria::icd",
    ]
