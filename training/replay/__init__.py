"""Games as they are kept, and the samples that are drawn from them."""
