"""Kernels as WebAssembly, compiled by the LLVM that numba brings."""
