"""The process and its machine: cores, memory, threads and signals."""
