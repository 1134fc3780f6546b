import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from parry import Patient
from parry.case.folder import CASES
from parry.cli import parry
from parry.recognition.download import NoEncoder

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


@pytest.fixture(scope="session")
def parry3():
    """The name of the model, once it is known that its encoder can be had."""
    try:
        Patient(model="parry3")
    except NoEncoder as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(f"parry3's encoder is not available: {error.reason}")
    return "parry3"


@pytest.fixture(params=["parry2", "parry3"])
def model(request):
    """Each model that is meant to understand."""
    return request.getfixturevalue("parry3") if request.param == "parry3" else request.param


@pytest.fixture
def own_case(tmp_path):
    """A copy of the shipped case to edit."""
    return shutil.copytree(CASES / "frank", tmp_path / "case")


@pytest.fixture
def new_case(tmp_path, parry_cli):
    started = parry_cli("case", "new", tmp_path / "ada", "--name", "Ada Moss", "--age", 71)
    assert started.exit_code == 0
    return tmp_path / "ada"


@pytest.fixture
def renewing():
    """Whether recorded output is to be rewritten from what the program now prints."""
    return bool(os.environ.get("PARRY_RENEW"))
