"""Runs real programs on a Vulkan driver, and checks what they give. docs/programs.md describes them."""
