import ctypes
import os
from typing import BinaryIO, Final

_MFD_CLOEXEC: Final = 1


def memory_file(name: str) -> BinaryIO:
    """A file on no disk. A Python that was built for an old C library, as conda's is, has no `os.memfd_create`."""
    if (descriptor := ctypes.CDLL(None, use_errno=True).memfd_create(name.encode(), _MFD_CLOEXEC)) < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return os.fdopen(descriptor, "w+b")
