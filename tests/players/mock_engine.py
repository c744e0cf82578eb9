"""A GTP engine that misbehaves to order. Usage: mock_engine.py FOLDER ANSWER...

Each ANSWER serves one genmove, counted across restarts, and the last serves all the rest.
FOLDER gets the commands received and the ids of the processes started.
"""

import os
import subprocess
import sys
import time
from pathlib import Path

folder, answers = Path(sys.argv[1]), sys.argv[2:]


def note(name, line):
    with (folder / name).open("a") as file:
        print(line, file=file)


def genmove():
    turn = (folder / "commands").read_text().count("genmove") - 1
    answer = answers[min(turn, len(answers) - 1)]
    if answer == "hang":
        time.sleep(100)
    if answer == "die":
        sys.exit("out of cheese")
    while answer == "flood":
        print("x" * 10_000, end="")
    return "? no idea" if answer == "fail" else f"= {answer}"


note("processes", os.getpid())
if "with-child" in answers:
    note("processes", subprocess.Popen([sys.executable, "-c", "import time; time.sleep(100)"]).pid)
sys.stdout.reconfigure(newline="")
print("A banner, which is no answer\n")
print("chatter\n" * 20_000, file=sys.stderr)
last = ""
for line in sys.stdin:
    command = line.strip()
    note("commands", command)
    refuses = command in ("boardsize 4", "play w swap", "play b E5")
    refuses |= "no-swap" in answers and "swap" in command
    refuses |= "white-opens" in answers and last == "clear_board" and command.startswith("play b")
    last = command
    reply = genmove() if command.startswith("genmove") else "? no" if refuses else "="
    print(reply, end="\r\n\r\n", flush=True)
    if command == "quit" and "stubborn" not in answers:
        break
time.sleep(100 * ("stubborn" in answers))
