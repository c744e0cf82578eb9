"""Self-play on a Ray cluster. Ray is an extra, and is imported only when it is asked for."""

import os

os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
