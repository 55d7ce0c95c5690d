"""Forking, and exiting while other threads work."""

from support import ENDLESS, Case, run_python

FORK = """
import os, signal, sys, numpy as np, pleat
b = pleat.Builder()
program = b.build(b.input(np.float32, [None]) + np.sqrt(b.constant(np.full(10**6, 4, "f"))))
function = pleat.compile(program)
ones = np.ones(10**6, np.float32)
function(ones)
if os.fork() == 0:
    signal.alarm(120)
    sys.exit(int(function(ones)[0] + pleat.compile(program)(ones)[-1]))
print(os.waitstatus_to_exitcode(os.wait()[1]))
"""
DAEMONS = f"""
import threading, time, numpy as np, pleat
b = pleat.Builder()
same = pleat.Kernel("same", lambda x: x, lambda x: x)
endless, calling = pleat.compile({ENDLESS!r}), pleat.compile(b.build(same(b.input(int))))
def repeat(work, *arguments):
    while True:
        work(*arguments)
for job in [(endless, 2), (calling, 1), (pleat.evaluate, "exp", np.ones(10**5)),
            (pleat.compile, {ENDLESS!r})]:
    threading.Thread(target=repeat, args=job, daemon=True).start()
time.sleep(0.2)
"""


class Processes(Case):
    def test_a_forked_child_goes_on(self):
        done = run_python(FORK)
        self.assertEqual(done.stdout, "6\n", done.stderr)

    def test_daemon_threads_do_not_spoil_the_exit(self):
        done = run_python(DAEMONS)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
