"""Makes a checkout's three folders import as `drawpoker.*`. A wheel does not hold this file.

The links in ../drawpoker serve mypy, but cannot do this job: Git for Windows writes them as text
files, and an sdist has none.
"""

from os.path import abspath, dirname

__path__ = [dirname(dirname(dirname(abspath(__file__))))]
