"""Fails a build if parts clash or cannot be taken apart. Writes report.html.

python3 check_cad.py gearbox.step

To declare threads and press fits, call `assembly.choose`, or name an assembly that the window has saved.
"""

import sys

import carom

assembly = carom.Assembly(sys.argv[1:] or ["worm_gearbox"], tolerance=0.1)
check = assembly.check()
check.write("report.html")

print(check.verdict)
for clash in check.overlaps[~check.overlaps["excused"]]:
    print(f"{clash['first']} and {clash['second']} overlap by {clash['depth']:.2f}")
for group in check.stuck:
    print("stuck:", ", ".join(group.parts))
sys.exit(0 if check.passes else 1)
