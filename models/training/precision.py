"""The precision that training computes in, picked from the CPU."""

import torch


def fastest_precision() -> torch.autocast:
    """A context that computes in bf16 where the CPU has instructions for it, and else in float32."""
    return torch.autocast("cpu", torch.bfloat16, enabled=has_bf16())


def has_bf16() -> bool:
    # Without such instructions torch emulates bf16, which is some 20 times slower than float32.
    abilities = torch.cpu.get_capabilities()
    return any(abilities.get(name) for name in ("avx512_bf16", "amx_bf16", "bf16"))
