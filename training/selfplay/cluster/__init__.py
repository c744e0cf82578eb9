"""Self-play on a Ray cluster. Ray is an extra, and is imported only when it is asked for."""

import os

PORT = 6379  # Of a head, unless another is named.

os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
# Or Ray's first report replaces `print` for good, and no kernel that prints can be compiled.
os.environ["RAY_TQDM_PATCH_PRINT"] = "0"
