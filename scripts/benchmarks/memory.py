"""Train with the given settings, and report memory's peak and its growth under a full window.

For example, with: size=9 minutes=20 replay.max_positions=10000 curriculum=[]
"""

import sys

import numpy as np
import psutil

from gonnect.training import events, load_config, train
from gonnect.training.settings.resolving import plan_for


def main() -> None:
    request = load_config(*sys.argv[1:])
    config = plan_for(request)[0].stage
    peak, full = 0, []

    def listener(event: events.Event) -> None:
        nonlocal peak
        resident = psutil.Process().memory_info().rss
        peak = max(peak, resident)
        if isinstance(event, events.Measured):
            positions, size = event.scalars["replay/positions"], event.scalars["games/size"]
            if positions >= config.replay.max_positions and size == config.size:
                full.append((event.counters.seconds / 60, resident / 1e6))

    ended = train(request, [listener])
    print(f"{ended.counters} in {ended.path}; peak {peak / 1e6:,.0f} MB.")
    if len(full) < 10:
        sys.exit("The window was not full for long enough; lower replay.max_positions.")
    print("MB by minute:", *{int(minute): round(used) for minute, used in full}.values())
    first, last = np.median(full[:5], 0), np.median(full[-5:], 0)
    print(
        f"With the window full: {first[1]:,.0f} MB at minute {first[0]:.1f}, and {last[1]:,.0f} MB "
        f"at minute {last[0]:.1f}, {last[1] / first[1] - 1:+.1%}."
    )


if __name__ == "__main__":
    main()
