"""The tests, in folders that mirror the package.

This file makes every test module's name start with `tests.`, so that a folder such as `io` or
`select` never takes the place of the standard module.
"""

import pytest

pytest.register_assert_rewrite("tests.support")
