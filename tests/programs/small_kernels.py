"""A PyTorch loop of 200 small kernels, whose frames are NVTX ranges: small_kernels.py launches|graph."""

import sys

import torch

numbers = torch.rand(1 << 20, device="cuda")


def compute() -> None:
    for _ in range(100):
        numbers.mul_(0.5).add_(0.25)


compute()
graph = torch.cuda.CUDAGraph()
with torch.cuda.graph(graph):
    compute()
step = graph.replay if sys.argv[1] == "graph" else compute
for _ in range(300):
    with torch.cuda.nvtx.range("frame"):
        step()
        torch.cuda.synchronize()
