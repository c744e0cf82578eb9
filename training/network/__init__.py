"""The torch network: its device, its export, and its back ends for self-play."""
