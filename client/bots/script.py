"""Give a bot's file what `python FILE` would, though another may share the process.

A script has its own module, the modules beside it, `random`, `sys.path`, `sys.argv`, standard
output and error, and working folder. They are swapped in when its code is about to run, and stay
in until someone else's does. So a script that is alone is swapped in once.
"""

import importlib.util
import os
import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import PathFinder
from types import ModuleType
from typing import ClassVar, TextIO


class Script:
    _current: ClassVar["Script | None"] = None
    _program_modules: ClassVar[frozenset[str]] = frozenset()  # from before the first script

    def __init__(self, path: str, streams: tuple[TextIO, TextIO] | None = None) -> None:
        Script.leave()
        Script._program_modules = Script._program_modules or frozenset(sys.modules)
        self.path = os.path.abspath(path)
        self.module = ModuleType(_module_name(self.path))
        self.module.__file__ = self.path
        # Pickles name it __main__ if `python FILE` saved them.
        names = self.module.__name__, "__main__", "__mp_main__"
        own_path = [os.path.dirname(self.path), *sys.path]
        # Whichever is not in the process now: the script's, or else the program's.
        self._modules = {**dict.fromkeys(names, self.module), "random": _fresh_random()}
        self._sys = own_path, [self.path], *(streams or (sys.stdout, sys.stderr))
        self._folder = os.getcwd()
        self._names = set(self._modules)
        self._program_path = list(sys.path)
        self._sizes = {True: 0, False: 0}  # of sys.modules when we last looked, inside and outside

    def enter(self) -> None:
        if Script._current is not self:
            Script.leave()
            self._swap(is_inside=False)
            Script._current = self

    @classmethod
    def leave(cls) -> None:
        """Give the process back to the program that loaded the scripts."""
        if script := cls._current:
            script._swap(is_inside=True)
            cls._current = None

    @classmethod
    @contextmanager
    def for_a_while(cls) -> Iterator[None]:
        """Undo, on the way out, all that loading scripts has done to the program."""
        try:
            yield
        finally:
            cls.leave()
            cls._program_modules = frozenset()

    def packages(self) -> set[str]:
        """Return the installed packages that it uses. Those, it cannot have to itself."""
        Script.leave()
        used = {
            value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
            for module in self._modules.values()
            for value in getattr(module, "__dict__", {}).values()
            if isinstance(value, ModuleType) or callable(value)
        }
        tops = {name.partition(".")[0] for name in used if isinstance(name, str)}
        return tops - {"drawpoker", *sys.stdlib_module_names, *self._names}

    def _swap(self, is_inside: bool) -> None:
        if self._sizes[is_inside] != len(sys.modules):  # someone has imported more
            self._sizes[is_inside] = len(sys.modules)
            self._names |= self._neighbours(sys.path if is_inside else self._sys[0])
        displaced = {name: sys.modules.pop(name) for name in self._names if name in sys.modules}
        sys.modules.update(self._modules)
        self._modules = displaced
        settings = sys.path, sys.argv, sys.stdout, sys.stderr
        sys.path, sys.argv, sys.stdout, sys.stderr = self._sys
        self._sys = settings
        if (folder := os.getcwd()) != self._folder:
            os.chdir(self._folder)
            self._folder = folder

    def _neighbours(self, own_path: list[str]) -> set[str]:
        """Return the loaded modules whose names the script would find in folders of its own."""
        added = [folder for folder in own_path if folder not in self._program_path]
        for folder in added:  # "lib" may mean another folder to the next script
            sys.path_importer_cache.pop(folder, None)
        folders = [os.path.dirname(self.path), *map(os.path.abspath, added)]
        tops = {name.partition(".")[0] for name in sys.modules} - Script._program_modules
        own = {top for top in tops if _is_in(folders, top)}
        return {name for name in sys.modules if name.partition(".")[0] in own}


def _is_in(folders: list[str], name: str) -> bool:
    spec = PathFinder.find_spec(name, folders)
    # A folder with no __init__.py gives way to a real module of its name.
    return bool(spec and (spec.origin or not getattr(sys.modules.get(name), "__file__", None)))


def _module_name(path: str) -> str:
    """Pickles and child processes find a module by its name, so it gets its file's if it can.

    A bot called random.py must replace nothing, and gets what multiprocessing calls a script.
    """
    name = os.path.splitext(os.path.basename(path))[0]
    if "." in name or name in sys.modules:
        return "__mp_main__"
    other = importlib.util.find_spec(name)
    return "__mp_main__" if other and other.origin != path else name


def _fresh_random() -> ModuleType:
    """Its seed comes from ours, so that a program which seeds `random` stays repeatable."""
    spec = random.__spec__
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.seed(random.getrandbits(128))
    return module
