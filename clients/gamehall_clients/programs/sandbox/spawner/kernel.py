"""The system calls that Python 3.11 lacks."""

import ctypes
import os
from typing import Final

_LIBC: Final = ctypes.CDLL(None, use_errno=True)
_FUNCTIONS: Final = {name: getattr(_LIBC, name) for name in ("capset", "mount", "prctl", "setns", "unshare")}
_CLONE_NEWPID: Final = 0x20000000
_PR_SET_DUMPABLE, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 4, 22, 38
_SECCOMP_MODE_FILTER: Final = 2
_INSTRUCTION_BYTES: Final = 8
_MS_RDONLY, _MS_NOSUID_NODEV_NOEXEC, _MS_REMOUNT, _MS_BIND = 1, 2 | 4 | 8, 32, 4096
_CAPABILITY_VERSION: Final = 0x20080522
_CapabilityHeader: Final = ctypes.c_uint32 * 2
_CapabilitySets: Final = ctypes.c_uint32 * 6


class _Filter(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def join_namespace(descriptor: int) -> None:
    _call("setns", descriptor, 0)


def make_next_child_process_1() -> None:
    _call("unshare", _CLONE_NEWPID)


def mount_proc() -> None:
    _call("mount", b"proc", b"/proc", b"proc", _MS_NOSUID_NODEV_NOEXEC, None)


def make_proc_read_only() -> None:
    _call("mount", None, b"/proc", None, _MS_REMOUNT | _MS_RDONLY | _MS_NOSUID_NODEV_NOEXEC, None)


def make_device_read_only(path: bytes) -> None:
    """It still takes what is written to it, but its times cannot be set. Bubblewrap would make it unusable too."""
    kept = os.statvfs(path).f_flag & _MS_NOSUID_NODEV_NOEXEC
    _call("mount", None, path, None, _MS_REMOUNT | _MS_BIND | _MS_RDONLY | kept, None)


def forbid_inspection() -> None:
    """Of this process's memory and descriptors, by others of the same user."""
    _call("prctl", _PR_SET_DUMPABLE, 0, 0, 0, 0)


def drop_privileges_for_good() -> None:
    _call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    _call("capset", _CapabilityHeader(_CAPABILITY_VERSION, 0), _CapabilitySets())


def filter_system_calls(instructions: bytes) -> None:
    program = _Filter(len(instructions) // _INSTRUCTION_BYTES, instructions)
    _call("prctl", _PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.byref(program), 0, 0)


def _call(name: str, *arguments: object) -> None:
    if _FUNCTIONS[name](*(ctypes.c_ulong(each) if isinstance(each, int) else each for each in arguments)):
        number = ctypes.get_errno()
        raise OSError(number, f"{name}: {os.strerror(number)}")
