import pytest

from parry.records.cache import cached


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PARRY_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_a_result_is_built_once():
    assert cached("kind", "key", lambda: b"first") == b"first"
    assert cached("kind", "key", lambda: b"second") == b"first"


@pytest.mark.parametrize(
    "damage", [lambda _: b"", lambda data: data[:-1], lambda data: data[:-1] + b"x"]
)
def test_a_corrupt_entry_is_built_again(own_cache, damage):
    cached("kind", "key", lambda: b"first")
    entry = own_cache / "kind" / "key"
    entry.write_bytes(damage(entry.read_bytes()))
    assert cached("kind", "key", lambda: b"second") == b"second"


def test_a_cache_that_cannot_be_written_only_costs_time(own_cache):
    own_cache.write_text("a file where the folder should be")
    assert cached("kind", "key", lambda: b"first") == b"first"


def test_old_entries_are_cleared(own_cache):
    for key in "abcde":
        cached("kind", key, lambda: b"x", keep=2)
    assert len(list((own_cache / "kind").iterdir())) == 2
