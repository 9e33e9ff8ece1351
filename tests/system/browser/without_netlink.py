"""Runs a command that can open no netlink socket, on Linux.

Through one, Chromium hears whenever the machine gains or loses an address, as it does with each container. It then
drops the requests that it has under way.
"""

import ctypes
import errno
import os
import socket
import sys

_ALLOW, _ERRNO, _EQUAL = 0x7FFF0000, 0x00050000, 4

seccomp = ctypes.CDLL("libseccomp.so.2")
seccomp.seccomp_init.restype = ctypes.c_void_p
rules = ctypes.c_void_p(seccomp.seccomp_init(_ALLOW))
first_argument_is_netlink = (ctypes.c_uint32 * 6)(0, _EQUAL, socket.AF_NETLINK)
call = seccomp.seccomp_syscall_resolve_name(b"socket")
if seccomp.seccomp_rule_add_array(rules, _ERRNO | errno.EAFNOSUPPORT, call, 1, first_argument_is_netlink):
    sys.exit("libseccomp refused the rule")
if seccomp.seccomp_load(rules):
    sys.exit("the kernel refused the filter")
os.execv(sys.argv[1], sys.argv[1:])
