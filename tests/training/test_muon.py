import torch

from gonnect.training.muon import Muon, orthogonalize


def test_singular_values_come_near_one():
    torch.manual_seed(0)
    for shape in (3, 16, 48), (3, 48, 16):
        values = torch.linalg.svdvals(orthogonalize(100 * torch.randn(shape)))
        assert 0.6 < values.min() < values.max() < 1.25


def test_steps_agree_with_torchs_own_muon_on_flattened_convolutions():
    torch.manual_seed(0)
    start = torch.randn(16, 8, 3, 3)
    ours = start.to(memory_format=torch.channels_last, copy=True).requires_grad_()
    theirs = start.flatten(1).clone().requires_grad_()
    settings = {"lr": 0.01, "momentum": 0.9, "weight_decay": 0.1}
    optimizers = (
        Muon([ours], **settings),
        torch.optim.Muon([theirs], **settings, adjust_lr_fn="match_rms_adamw"),
    )
    for _ in range(3):
        ours.grad = torch.randn_like(ours)
        theirs.grad = ours.grad.flatten(1).clone()
        for optimizer in optimizers:
            optimizer.step()
    torch.testing.assert_close(ours.flatten(1), theirs, rtol=0, atol=5e-4)
    assert (ours - start).abs().mean() > 3e-3


def test_biases_decay_only_if_asked_and_heads_never():
    for decay, expected in (0, 1), (0.5, 0.95):
        bias, head = torch.ones(4, requires_grad=True), torch.ones(1, 16, requires_grad=True)
        bias.grad, head.grad = torch.zeros(4), torch.zeros(1, 16)
        Muon([bias, head], lr=0.1, momentum=0.9, weight_decay=0.1, bias_decay=decay).step()
        torch.testing.assert_close(
            (bias, head), (torch.full((4,), 1.0 * expected), torch.ones(1, 16))
        )
