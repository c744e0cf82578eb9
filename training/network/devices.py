"""Which device trains, and in what precision."""

import shutil
import subprocess
from functools import cache

import torch

from gonnect.errors import BadInput
from gonnect.system.hardware import cpu_features

DTYPES = {"bf16": torch.bfloat16, "f16": torch.float16, "f32": torch.float32}
_CPU_BUILD = "this torch is a CPU-only build; docs/install.md says how to get the CUDA one"


def choose_device(name: str) -> torch.device:
    """`auto` is CUDA where it works, else the CPU."""
    kind, colon, index = name.lower().partition(":")
    if kind not in ("auto", "cpu", "mps", "cuda") or (
        colon and not (kind == "cuda" and index.isdecimal())
    ):
        raise BadInput(f"device={name} is not one of: auto, cpu, cuda, cuda:N, mps")
    has_cuda = torch.cuda.is_available()
    if kind == "auto":
        kind = "cuda" if has_cuda and not cuda_fault(0) else "cpu"
    if kind == "mps" and not torch.backends.mps.is_available():
        raise BadInput("device=mps, but torch finds no Apple GPU")
    if kind != "cuda":
        return torch.device(kind)
    if not has_cuda:
        reason = _CPU_BUILD if torch.version.cuda is None else "check the driver with nvidia-smi"
        raise BadInput(f"device={name}, but torch finds no CUDA GPU: {reason}")
    if int(index or 0) >= torch.cuda.device_count():
        raise BadInput(f"device={name}, but torch finds {torch.cuda.device_count()} GPU(s)")
    if fault := cuda_fault(int(index or 0)):
        raise BadInput(f"device={name}, but {fault}")
    return torch.device("cuda", int(index or 0))


def is_available(name: str) -> bool:
    try:
        choose_device(name)
    except BadInput:
        return False
    return True


@cache
def cuda_fault(index: int) -> str | None:
    """Why a card that torch finds is of no use: torch may have no kernels for it."""
    try:
        torch.ones(1, device=torch.device("cuda", index)).add_(1).item()
    except RuntimeError as error:
        cause = str(error).splitlines()[0]
        return f"this torch cannot run on it ({cause}); docs/install.md says which one can"
    return None


def idle_gpu_warning() -> str | None:
    """What to tell a user whose NVIDIA card torch cannot use."""
    if torch.cuda.is_available():
        fault = cuda_fault(0)
        return fault and f"An NVIDIA GPU will sit idle: {fault}."
    program = shutil.which("nvidia-smi")
    if program is None:
        return None
    try:
        cards = subprocess.run([program, "-L"], capture_output=True, timeout=10, check=True).stdout
    except (OSError, subprocess.SubprocessError):
        return None
    reason = _CPU_BUILD if torch.version.cuda is None else "torch cannot reach it"
    return f"An NVIDIA GPU will sit idle: {reason}." if b"GPU" in cards else None


def compute_dtype(device: torch.device, precision: str = "auto") -> torch.dtype:
    """bf16 only where the hardware has it: emulated, it is many times slower than f32."""
    if precision != "auto":
        return DTYPES[precision]
    if device.type == "cuda":
        return torch.bfloat16 if torch.cuda.get_device_capability(device)[0] >= 8 else torch.float16
    return torch.bfloat16 if device.type == "cpu" and cpu_has_bf16() else torch.float32


def cpu_has_bf16() -> bool:
    return "avx512bf16" in cpu_features()


def use_threads(count: int) -> None:
    """Set how many threads torch uses for the calling thread's work."""
    # Asking first does the set-up that would undo the setting; setting clears torch's caches.
    if torch.get_num_threads() != count:
        torch.set_num_threads(count)


def describe(device: torch.device) -> str:
    return torch.cuda.get_device_name(device) if device.type == "cuda" else device.type
