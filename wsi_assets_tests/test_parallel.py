import subprocess
import sys

WITH_A_LOCK = """
import os
import tqdm
from wsi_assets.parallel import in_environments

def name():
    tqdm.tqdm.get_lock()
    return os.environ["NAME"]

print(*in_environments(name, [(), ()], [{"NAME": "one"}]))
"""


def test_workers_have_their_environment_and_end_without_a_warning():
    ended = subprocess.run([sys.executable, "-c", WITH_A_LOCK], capture_output=True, text=True)
    assert (ended.stdout, ended.stderr) == ("one one\n", "")
