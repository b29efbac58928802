import signal

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("support", "games", "conformance.truth")

import support  # noqa: E402

# The same examples on every run and machine, and nothing that depends on the clock.
settings.register_profile(
    "repeatable",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("repeatable")

# A shell's background job starts with SIGINT ignored, and would pass that on to the processes that the tests
# interrupt. A handler is not passed on.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", params=support.CONFIGS, ids=support.config_id)
def config(request):
    """Each `(name, options)` in turn."""
    return request.param


@pytest.fixture(scope="session")
def game(config):
    """Each configuration on the core."""
    name, options = config
    return support.loader("core")(name, **options)


@pytest.fixture(scope="session", params=support.BACK_ENDS)
def load(request):
    """Each back end's `load` in turn."""
    return support.loader(request.param)
