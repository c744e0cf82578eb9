"""A residual tower with no layer tied to the board's size, and no normalisation.

Batch norm's statistics go wrong under weight averaging, mixed board sizes and warm starts.
Each block instead begins as the identity, which is enough to train a deep tower.
"""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn

from .abilities import Abilities
from .growth import grow
from .prediction import Prediction

_cannot_fuse: set[torch.device] = set()


def _conv(inputs: int, outputs: int, width: int, gain: float = 1.0) -> nn.Conv2d:
    conv = nn.Conv2d(inputs, outputs, width, padding=width // 2)
    nn.init.normal_(conv.weight, std=gain * (2 / (inputs * width**2)) ** 0.5)
    assert conv.bias is not None
    nn.init.zeros_(conv.bias)
    return conv


def _rectified(conv: nn.Conv2d, x: Tensor, plus: Tensor | None = None) -> Tensor:
    """relu(conv(x) + plus). For inference in half precision, cuDNN has it as one kernel."""
    is_half = x.is_cuda and x.dtype == conv.weight.dtype == torch.float16
    fits = is_half and not (conv.in_channels % 8 or conv.out_channels % 8)
    if fits and not torch.is_grad_enabled() and x.device not in _cannot_fuse:
        try:
            return _fused(conv, x, plus)
        except RuntimeError:  # AMD's cards pass for CUDA, but have no cuDNN.
            _cannot_fuse.add(x.device)
    return (conv(x) if plus is None else conv(x).add_(plus)).relu_()


def _fused(conv: nn.Conv2d, x: Tensor, plus: Tensor | None) -> Tensor:
    settings: Any = conv.bias, conv.stride, conv.padding, conv.dilation, conv.groups
    if plus is None:
        return torch.cudnn_convolution_relu(x, conv.weight, *settings)
    plus = plus.expand(-1, -1, *x.shape[2:]).contiguous(memory_format=torch.channels_last)
    return torch.cudnn_convolution_add_relu(x, conv.weight, plus, 1, *settings)


class Summary(nn.Module):
    """The whole board as one vector: some channels' mean, and their mean scaled by its size."""

    def __init__(self, channels: int, pooled: int) -> None:
        super().__init__()
        self.conv = _conv(channels, pooled, 1)
        self.width = 2 * pooled

    def forward(self, x: Tensor, weights: Tensor) -> Tensor:
        """`weights` is (batch, 2, points), and zero off the board."""
        points = _rectified(self.conv, x).permute(0, 2, 3, 1).flatten(1, 2)
        return (weights @ points).flatten(1)


class Block(nn.Module):
    """Two 3x3 convolutions, inside a narrower pair of 1x1 ones if `inner` is less."""

    def __init__(self, channels: int, inner: int, pooled: int) -> None:
        super().__init__()
        narrow = inner != channels
        self.down = _conv(channels, inner, 1) if narrow else None
        self.first = _conv(inner, inner, 3)
        self.second = _conv(inner, inner, 3, gain=1.0 if narrow else 0.0)
        self.up = _conv(inner, channels, 1, gain=0.0) if narrow else None
        self.summary = Summary(channels, pooled) if pooled else None
        self.bias = nn.Linear(self.summary.width, inner) if self.summary else None

    def forward(self, x: Tensor, weights: Tensor) -> Tensor:
        y, bias = _rectified(self.down, x) if self.down else x, None
        if self.summary and self.bias:
            bias = self.bias(self.summary(x, weights))[:, :, None, None]
        y = _rectified(self.first, y, bias)
        if self.up:
            return _rectified(self.up, _rectified(self.second, y), x)
        return _rectified(self.second, y, x)


def _settings_of(tower: Any) -> dict[str, Any]:
    pooling = (number for number, block in enumerate(tower.blocks, 1) if block.summary)
    optional = {"bottleneck": bool(tower.blocks[0].down), "area_cap": tower.area_cap}
    return {key: value for key, value in optional.items() if value} | {
        "blocks": len(tower.blocks),
        "channels": tower.stem.out_channels,
        "pool_every": next(pooling, 0),
        "head_channels": tower.summary.conv.out_channels,
        "stem_width": tower.stem.kernel_size[0],
    }


def _holds_whole_families(settings: Mapping[str, Any]) -> bool:
    widths = (settings.get("channels", 32), 16), (settings.get("head_channels", 32), 8)
    return all(type(width) is int and not width % family for width, family in widths)


class ResNet(nn.Module):
    """Only stored networks have `bottleneck` blocks, which learn more slowly."""

    abilities = Abilities(True, _settings_of, grow, _holds_whole_families)

    def __init__(
        self,
        planes: int,
        extra_moves: int = 0,
        blocks: int = 4,
        channels: int = 32,
        bottleneck: bool = False,
        pool_every: int = 3,
        head_channels: int = 32,
        stem_width: int = 3,
        area_cap: int | None = None,
    ) -> None:
        super().__init__()
        if not 1 <= blocks <= 200 or channels < 2 or head_channels < 1:
            raise ValueError("it needs 1 to 200 blocks, channels >= 2 and head_channels >= 1")
        if stem_width not in (1, 3):
            raise ValueError("it needs a stem_width of 1 or 3")
        if area_cap is not None and not 1 <= area_cap <= 1_000_000:
            raise ValueError("it needs an area_cap from 1 to 1,000,000, or none")
        self.area_cap = area_cap
        inner = channels // 2 if bottleneck else channels
        pools = [pool_every > 0 and (i + 1) % pool_every == 0 for i in range(blocks)]
        self.stem = _conv(planes, channels, stem_width)
        self.blocks = nn.ModuleList(Block(channels, inner, channels // 2 * p) for p in pools)
        self.summary = Summary(channels, head_channels)
        self.hidden = nn.Linear(self.summary.width, 2 * head_channels)
        self.value = nn.Linear(2 * head_channels, 1)
        self.policy = nn.Linear(channels, 1)
        self.aids = nn.Linear(channels, 3)
        self.extra = nn.Linear(2 * head_channels, 2 * extra_moves) if extra_moves else None
        for head in self.value, self.policy, self.aids:
            nn.init.normal_(head.weight, std=0.01)

    def extra_repr(self) -> str:
        return f"area_cap={self.area_cap}"

    def forward(self, planes: Tensor) -> Prediction:
        """`planes` is (batch, planes, rows, columns) in [0, 1]; the first marks the board."""
        board = planes[:, :1].flatten(2)
        area = board.sum(2, keepdim=True)
        divisor = area.sqrt()
        if self.area_cap:  # Past it, the mean's scale stops growing with the board.
            divisor = torch.maximum(divisor, area / self.area_cap**0.5)
        weights = torch.cat([board / area, board / (10 * divisor)], 1)
        x = self.stem(planes).relu_()
        for block in self.blocks:
            x = block(x, weights)
        hidden = self.hidden(self.summary(x, weights)).relu()
        points = x.permute(0, 2, 3, 1).flatten(1, 2)
        policy, aids = self.policy(points).flatten(1), self.aids(points).transpose(1, 2)
        reply = aids[:, 2]
        if self.extra:
            extra_policy, extra_reply = self.extra(hidden).chunk(2, 1)
            policy, reply = torch.cat([policy, extra_policy], 1), torch.cat([reply, extra_reply], 1)
        return Prediction(policy, self.value(hidden)[:, 0], aids[:, :2], reply)
