import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from parry.cli import parry

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")

# Compiled knowledge is shared by all tests and kept between runs, away from the user's own cache.
os.environ["PARRY_CACHE"] = str(Path(__file__).parent.parent / ".pytest_cache" / "parry")
os.environ.pop("PARRY_ENCODER", None)


@pytest.fixture(autouse=True)
def data_folder(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("data")
    monkeypatch.setenv("PARRY_DATA", str(folder))
    return folder


@pytest.fixture
def parry_cli():
    def run(*args, input=None):
        return CliRunner().invoke(parry, list(map(str, args)), input=input, catch_exceptions=False)

    return run
