import os
import subprocess
import sys

CALLEE = "from gonnect.compiled import kernel\n@kernel\ndef number():\n    return {}\n"
CALLER = """
from gonnect.compiled import kernel
from callee import number
@kernel
def double():
    return 2 * number()
print(double())
"""


def test_the_cache_notices_a_change_to_a_callee_in_another_file(tmp_path):
    (tmp_path / "caller.py").write_text(CALLER)
    for number in 1, 20:
        (tmp_path / "callee.py").write_text(CALLEE.format(number))
        printed = subprocess.check_output(
            [sys.executable, tmp_path / "caller.py"],
            env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")},
        )
        assert int(printed) == 2 * number
    assert list((tmp_path / "cache").rglob("caller.double*.nbc"))
