"""A small PyTorch model whose frames are NVTX ranges: model.py SECONDS FILE [late-wait].

It writes its own figures to FILE. With late-wait it waits for the GPU only after each range has ended.
"""

import sys
import time

import torch

layer = torch.nn.TransformerEncoderLayer(1024, 16, 4096, batch_first=True)
model = torch.nn.TransformerEncoder(layer, 4).cuda().half().eval()
tokens = torch.randn(16, 512, 1024, device="cuda").half()
waits_in_range = "late-wait" not in sys.argv
times_ns: list[int] = []
start_s = time.time()
with torch.no_grad():
    while len(times_ns) < 2 or time.time() - start_s < float(sys.argv[1]):
        torch.cuda.nvtx.range_push("detect")
        before_ns = time.perf_counter_ns()
        model(tokens)
        if waits_in_range:
            torch.cuda.synchronize()
        times_ns.append(time.perf_counter_ns() - before_ns)
        torch.cuda.nvtx.range_pop()
        torch.cuda.synchronize()
        if len(times_ns) == 1:
            start_s = time.time()
own = torch.tensor(times_ns[1:], dtype=torch.float64)
with open(sys.argv[2], "a") as figures:
    print(own.quantile(0.5).item(), own.quantile(0.99).item(), len(own), start_s, time.time(), file=figures)
