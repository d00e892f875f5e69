"""Usage: ggml_product.py FOLDER SIZE RUNS

Multiplies square matrices, of halves and of floats, on the Vulkan back end of the ggml in the folder. Prints JSON: the
seconds that the first product took and the fastest of RUNS more, and the largest error in 500 of its elements.
"""

import ctypes
import json
import random
import struct
import sys
import time
from ctypes import c_int, c_int64, c_size_t, c_void_p
from typing import Any

F32, F16 = 0, 1


class InitParameters(ctypes.Structure):
    _fields_ = [("memory_size", c_size_t), ("memory", c_void_p), ("no_alloc", ctypes.c_bool)]


def main() -> None:
    folder, size, runs = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
    ctypes.CDLL(f"{folder}/libggml-base.so", ctypes.RTLD_GLOBAL)
    library = ctypes.CDLL(f"{folder}/libggml-vulkan.so")

    def call(name: str, *arguments: Any) -> c_void_p:
        function = library[f"ggml_{name}"]
        function.restype = c_void_p
        return c_void_p(function(*arguments))

    backend = call("backend_vk_init", c_size_t(0))
    context = call("init", InitParameters(1 << 24, None, True))
    left, right = (call("new_tensor_2d", context, c_int(kind), c_int64(size), c_int64(size)) for kind in (F16, F32))
    product = call("mul_mat", context, left, right)
    graph = call("new_graph", context)
    call("build_forward_expand", graph, product)
    call("backend_alloc_ctx_tensors", context, backend)

    generator = random.Random(1)
    a, b = ([generator.randrange(-64, 65) / 64 for _ in range(size * size)] for _ in range(2))
    for tensor, code, values in [(left, "e", a), (right, "f", b)]:
        data = struct.pack(f"{len(values)}{code}", *values)
        call("backend_tensor_set", tensor, data, c_size_t(0), c_size_t(len(data)))

    seconds = []
    for _ in range(1 + runs):
        start = time.perf_counter()
        call("backend_graph_compute", backend, graph)
        seconds.append(time.perf_counter() - start)

    result = (ctypes.c_float * (size * size))()
    call("backend_tensor_get", product, result, c_size_t(0), c_size_t(ctypes.sizeof(result)))
    places = [(generator.randrange(size), generator.randrange(size)) for _ in range(500)]
    errors = [
        abs(result[row * size + column] - sum(a[column * size + k] * b[row * size + k] for k in range(size)))
        for row, column in places
    ]
    worst = max(error if error == error else float("inf") for error in errors)
    print(json.dumps({"first": seconds[0], "later": min(seconds[1:]), "error": worst}))


if __name__ == "__main__":
    main()
