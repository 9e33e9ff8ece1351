"""Zips as other tools write them."""

import io
import warnings
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo


class _Unflagged(ZipInfo):
    """Its name is UTF-8, and its flags do not say so."""

    def _encodeFilenameFlags(self):
        return self.filename.encode(), self.flag_bits


def zip_of(files, *, modes=None, method=ZIP_DEFLATED, flags_utf_8=True):
    """`files` has text or bytes by name, or is a list of such pairs. Without a mode, a file is as from Windows."""
    data = io.BytesIO()
    with ZipFile(data, "w") as archive, warnings.catch_warnings(action="ignore"):
        for name, content in files.items() if isinstance(files, dict) else files:
            entry = (ZipInfo if flags_utf_8 else _Unflagged)(date_time=(2024, 5, 6, 7, 8, 10))
            entry.filename = name
            entry.external_attr = (modes or {}).get(name, 0) << 16 or 0x20
            archive.writestr(entry, content, method)
    return data.getvalue()
