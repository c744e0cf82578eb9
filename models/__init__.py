"""Networks, and the bots we ship. Importing this package alone does not import torch."""
