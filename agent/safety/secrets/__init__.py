"""Secrets reach the phone and nothing else."""

from agent.safety.secrets.masking import MASK, Secrets
from agent.safety.secrets.phone import PhoneSecrets
from agent.safety.secrets.planned import planned_secrets, types_secret
from agent.safety.secrets.screens import is_for_secret, masked_xml
from agent.safety.secrets.tables import without_secret_cells

__all__ = [
    "MASK",
    "PhoneSecrets",
    "Secrets",
    "is_for_secret",
    "masked_xml",
    "planned_secrets",
    "types_secret",
    "without_secret_cells",
]
