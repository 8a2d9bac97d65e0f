import hypothesis
import pytest

from brain.support.extras import MissingExtraError

hypothesis.settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=60)
hypothesis.settings.load_profile("quick")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    """Wheels are tested without the extras, since DuckDB has no wheel for musl."""
    try:
        return (yield)
    except MissingExtraError as error:
        pytest.skip(str(error))
