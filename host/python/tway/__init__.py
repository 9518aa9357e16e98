"""Covering arrays: small sets of test rows that hold every valid combination of any t values."""

from . import _tway
from ._api import Verdict, generate, parametrize, shrink, verify
from ._rows import Rows
from ._tway import Error

__version__ = _tway.version
__all__ = ["Error", "Rows", "Verdict", "generate", "parametrize", "shrink", "verify"]
