"""The system calls that a program is refused, compiled to a filter by libseccomp.

A call by another convention than this machine's own, such as the 32-bit one, kills the process.
"""

import ctypes
import errno
import mmap
import os
import socket
from collections.abc import Iterator
from functools import cache
from typing import Final

from gamehall_clients.programs.sandbox.memory_file import memory_file

_ALLOW, _ERRNO, _KILL_PROCESS = 0x7FFF0000, 0x00050000, 0x80000000
_ON_FOREIGN_CONVENTION: Final = 2
_GREATER, _MASKED_EQUAL = 6, 7
_INT: Final = 0xFFFFFFFF
_CLONE_NEWUSER: Final = 0x10000000
_F_SETLEASE, _F_SETPIPE_SZ, _PR_SET_DUMPABLE = 1024, 1031, 4
_MADV_COLD, _MADV_PAGEOUT, _RWF_NOWAIT = 20, 21, 8

_ABSENT: Final = (
    # They hold memory that no process is seen to use.
    "memfd_create memfd_secret shmget msgget semget mq_open vmsplice splice tee",
    "inotify_init inotify_init1 fanotify_init io_setup",
    # They reach parts of the kernel that no player needs. The flags of clone3 are where a filter cannot read them.
    "io_uring_setup io_uring_enter io_uring_register bpf userfaultfd perf_event_open add_key request_key keyctl",
    "syslog modify_ldt clone3 unshare setns mount umount2 pivot_root chroot fsopen fspick open_tree open_by_handle_at",
    "ptrace process_vm_readv process_vm_writev pidfd_getfd sync syncfs",
    # The page cache outlasts a game, so a program could keep the cards in it for the next game of the same seed.
    "mincore cachestat process_madvise",
)

_Condition = tuple[int, int, int, int]
"""The index of an argument, a comparison, and its operands."""


class _Comparison(ctypes.Structure):
    _fields_ = (("index", ctypes.c_uint), ("kind", ctypes.c_int), ("a", ctypes.c_uint64), ("b", ctypes.c_uint64))


def _refusals(keeps_session: bool) -> Iterator[tuple[str, int, list[_Condition]]]:
    """A call, the error that it gives, and when. With error 0 it seems to succeed, and does nothing."""
    for name in " ".join(_ABSENT).split():
        yield name, errno.ENOSYS, []
    yield "sched_setaffinity", errno.EPERM, []
    if keeps_session:  # A new one would have the usual priority.
        yield "setsid", 0, []
    yield "clone", errno.EPERM, [_has(0, _CLONE_NEWUSER)]
    yield "prlimit64", errno.EPERM, [_is(0, 1)]  # On init.
    yield "prctl", errno.EPERM, [_is(0, _PR_SET_DUMPABLE), _is(1, 0)]
    yield "mmap", errno.ENOMEM, [_has(3, mmap.MAP_SHARED | mmap.MAP_ANONYMOUS)]
    yield "fcntl", errno.EPERM, [_is(1, _F_SETPIPE_SZ)]
    yield "fcntl", errno.EPERM, [_is(1, _F_SETLEASE)]  # A lease holds up everybody who opens the file.
    # These too would show what is in the page cache, or take pages out of it.
    yield "preadv2", errno.EOPNOTSUPP, [_has(5, _RWF_NOWAIT)]
    yield "fadvise64", 0, []
    for advice in (_MADV_COLD, _MADV_PAGEOUT):
        yield "madvise", 0, [_is(2, advice)]
    for option in (socket.SO_SNDBUF, socket.SO_RCVBUF):
        yield "setsockopt", 0, [_is(1, socket.SOL_SOCKET), _is(2, option)]
    families = (socket.AF_UNIX, socket.AF_INET, socket.AF_INET6, socket.AF_NETLINK)
    for name in ("socket", "socketpair"):
        yield name, errno.EAFNOSUPPORT, [(0, _GREATER, max(families), 0)]
        for family in sorted(set(range(max(families))) - set(families)):
            yield name, errno.EAFNOSUPPORT, [_is(0, family)]
    # The C library lists addresses through netlink's first protocol.
    yield "socket", errno.EPROTONOSUPPORT, [_is(0, socket.AF_NETLINK), (2, _GREATER, 0, 0)]
    for family in (socket.AF_INET, socket.AF_INET6):
        yield "socket", errno.EPROTONOSUPPORT, [_is(0, family), (2, _GREATER, socket.IPPROTO_UDP, 0)]


@cache
def compiled_filter(*, keeps_session: bool = False) -> bytes:
    """Raises `OSError` if libseccomp is missing."""
    library = ctypes.CDLL("libseccomp.so.2")
    library.seccomp_init.restype = ctypes.c_void_p
    rules = ctypes.c_void_p(library.seccomp_init(ctypes.c_uint32(_ALLOW)))
    try:
        _check(library.seccomp_attr_set(rules, _ON_FOREIGN_CONVENTION, ctypes.c_uint32(_KILL_PROCESS)))
        for name, error, conditions in _refusals(keeps_session):
            if (number := library.seccomp_syscall_resolve_name(name.encode())) != -1:
                comparisons = (_Comparison * len(conditions))(*(_Comparison(*each) for each in conditions))
                _check(library.seccomp_rule_add_array(rules, _ERRNO | error, number, len(conditions), comparisons))
        with memory_file("filter") as file:
            _check(library.seccomp_export_bpf(rules, file.fileno()))
            file.seek(0)
            return file.read()
    finally:
        library.seccomp_release(rules)


def _is(index: int, value: int) -> _Condition:
    """The kernel ignores the upper half of an `int`, so the filter must too."""
    return index, _MASKED_EQUAL, _INT, value


def _has(index: int, bits: int) -> _Condition:
    return index, _MASKED_EQUAL, bits, bits


def _check(result: int) -> None:
    if result < 0:
        raise OSError(f"libseccomp: {os.strerror(-result)}")
