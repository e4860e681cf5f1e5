"""A stand-in for macOS on Linux: its C library, `lsof`, `mount`, and the Finder's lock.

The flags are spelt out here as in Apple's headers, apart from the product's own constants.
"""

import ctypes
import errno
import fcntl
import os
import shutil
import stat

from auto_sorter.files import system
from auto_sorter.files.system import macos, posix

ENOATTR = 93


class Mac:
    def __init__(self, monkeypatch, folder):
        self.locked = set()  # By inode, as is `attributes`.
        self.attributes = {}
        self.errors = {}  # The errno with which a call fails, by the call's name.
        self._monkeypatch, self._folder = monkeypatch, folder
        self._real = {name: getattr(os, name) for name in ("lstat", "rename", "unlink")}
        self._copystat, self._fcntl = shutil.copystat, fcntl.fcntl
        monkeypatch.setattr(system, "native", macos)
        monkeypatch.setattr(posix, "libc", self)
        monkeypatch.setattr(fcntl, "fcntl", self.fcntl)
        monkeypatch.setattr(shutil, "copystat", self.copystat)
        for name in self._real:
            monkeypatch.setattr(os, name, getattr(self, name))
        self.install("LSOF", "")
        self.install("MOUNT", "")

    def install(self, program, output, then=""):
        """The program prints this. Returns a function that counts its runs."""
        script, runs = self._folder / program, self._folder / f"{program}.runs"
        runs.write_text("")
        (self._folder / f"{program}.out").write_text(output)
        script.write_text(f'#!/bin/sh\necho >>"$0.runs"\ncat "$0.out"\n{then}\n')
        script.chmod(0o755)
        self._monkeypatch.setattr(macos, f"_{program}", str(script))
        self._monkeypatch.setattr(macos, "_open_files", posix.Survey(macos._find_open_files))
        self._monkeypatch.setattr(macos, "_mounts", posix.Survey(macos._find_mounts))
        return lambda: len(runs.read_text())

    def key(self, path):
        status = self._real["lstat"](path)
        return status.st_dev, status.st_ino

    def attributes_of(self, path):
        return self.attributes.setdefault(self.key(path), {})

    def _fail(self, number):
        ctypes.set_errno(number)
        return -1

    # What Python's own functions do differently there.

    def lstat(self, path, **options):
        status = self._real["lstat"](path, **options)
        is_locked = (status.st_dev, status.st_ino) in self.locked
        return _Status(status, st_flags=stat.UF_IMMUTABLE if is_locked else 0)

    def _require_unlocked(self, path):
        if self.key(path) in self.locked:
            raise PermissionError(errno.EPERM, "Operation not permitted", path)

    def rename(self, source, target):
        self._require_unlocked(source)
        self._real["rename"](source, target)

    def unlink(self, path, **options):
        if not options.get("dir_fd"):
            self._require_unlocked(path)
            folder, name = os.path.split(path)
            if os.path.lexists(apple_double := os.path.join(folder, "._" + name)):
                self._real["unlink"](apple_double)  # As on FAT.
        self._real["unlink"](path, **options)

    def copystat(self, source, target, **options):
        self._copystat(source, target, **options)
        if self.key(source) in self.locked:
            self.locked.add(self.key(target))

    def fcntl(self, descriptor, command, *arguments):
        if command != 51:  # F_FULLFSYNC
            return self._fcntl(descriptor, command, *arguments)
        if number := self.errors.get("F_FULLFSYNC"):
            raise OSError(number, os.strerror(number))
        return 0

    # The C library.

    def renamex_np(self, source, target, flags):
        assert flags == 0x4  # RENAME_EXCL. 0x2 would swap the two files.
        if number := self.errors.get("renamex_np"):
            return self._fail(number)
        if os.path.lexists(target):
            return self._fail(errno.EEXIST)
        try:
            self.rename(source, target)
        except OSError as error:
            return self._fail(error.errno)
        return 0

    def copyfile(self, source, target, state, flags):
        assert state is None and flags == 0xC0004  # XATTR, NOFOLLOW_SRC, NOFOLLOW_DST
        if self.key(target) in self.locked:
            return self._fail(errno.EPERM)
        if number := self.errors.get("copyfile"):
            return self._fail(number)
        self.attributes_of(target).update(self.attributes_of(source))
        return 0

    def lchflags(self, path, flags):
        (self.locked.add if flags & stat.UF_IMMUTABLE else self.locked.discard)(self.key(path))
        return 0

    def getxattr(self, path, name, value, room, position, options):
        assert isinstance(room, ctypes.c_size_t) and (position, options) == (0, 1)
        if not os.path.lexists(path):
            return self._fail(errno.ENOENT)
        if name not in self.attributes_of(path):
            return self._fail(self.errors.get("xattr", ENOATTR))
        stored = self.attributes_of(path)[name]
        if len(stored) > room.value:
            return self._fail(errno.ERANGE)
        value[: len(stored)] = stored
        return len(stored)

    def setxattr(self, path, name, value, size, position, options):
        assert (position, options) == (0, 1)  # XATTR_NOFOLLOW
        if number := self.errors.get("xattr"):
            return self._fail(number)
        self.attributes_of(path)[name] = value[: size.value]
        return 0

    def removexattr(self, path, name, options):
        return 0 if self.attributes_of(path).pop(name, None) else self._fail(ENOATTR)


class _Status:
    def __init__(self, status, **more):
        self._status = status
        self.__dict__.update(more)

    def __getattr__(self, name):
        return getattr(self._status, name)
