import sqlite3
import stat
from contextlib import closing

import pytest

from occ_core.errors import OccError
from occ_core.store.analyses import Store
from tests.store.scenes import QUICK, SOURCE, assert_same_result, searched, uninterrupted

ADA, BEN = "ada@lab.example", "ben@lab.example"


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "home")


def test_an_analysis_comes_back_as_it_was_saved(store):
    analysis_id = searched(store)
    store.save_view(analysis_id, 1, {"model": 2, "threshold": -0.1})
    store.name_choice(analysis_id, 1, "For the paper", {"model": 1}, "Fewer false alarms")

    again = Store(store.home)
    assert again.source(analysis_id) == SOURCE
    assert again.dataset(analysis_id).X.equals(SOURCE.dataset().X)
    assert_same_result(again.result(analysis_id), uninterrupted())
    assert again.search(analysis_id).view == {"model": 2, "threshold": -0.1}
    [choice] = again.choices(analysis_id)
    assert (choice.name, choice.note) == ("For the paper", "Fewer false alarms")
    assert (choice.search, choice.view) == (1, {"model": 1})


def test_sessions_share_one_copy_of_a_result(store):
    analysis_id = searched(store)
    assert store.result(analysis_id) is Store(store.home).result(analysis_id)


def test_the_list_starts_with_the_latest_change(store):
    first, second = store.create(SOURCE), store.create(SOURCE)
    assert [analysis.id for analysis in store.analyses()] == [second, first]
    store.submit(first, QUICK)
    store.rename(first, "  Robert'); DROP TABLE\n analyses ")
    names = [analysis.name for analysis in store.analyses()]
    assert names == ["Robert'); DROP TABLE analyses", "bananas.csv"]
    with pytest.raises(OccError, match="empty"):
        store.rename(first, " ")


def test_a_copy_outlives_its_original(store):
    original = searched(store)
    store.name_choice(original, 1, "Kept", {"model": 1})
    copy = store.copy(original)
    store.delete(original)
    assert_same_result(store.result(copy), uninterrupted())
    assert [choice.name for choice in store.choices(copy)] == ["Kept"]


def test_deleting_leaves_no_trace_on_disk(store):
    analysis_id = searched(store, "Secret wetland")
    store.name_choice(analysis_id, 1, "A choice", {}, "Secret note")
    store.result(analysis_id)
    store.delete(analysis_id)
    everything = b"".join(path.read_bytes() for path in store.home.rglob("*") if path.is_file())
    assert b"Secret" not in everything and b"upper banana" not in everything
    with pytest.raises(OccError, match="deleted"):
        store.result(analysis_id)


def test_a_name_never_overwrites_another_choice(store):
    analysis_id = searched(store)
    store.name_choice(analysis_id, 1, "Best", {"model": 1}, "first")
    with pytest.raises(OccError, match="already has this name"):
        store.name_choice(analysis_id, 1, "Best", {"model": 2})
    store.set_note(analysis_id, "Best", "second")
    assert [(c.view, c.note) for c in store.choices(analysis_id)] == [({"model": 1}, "second")]
    store.delete_choice(analysis_id, "Best")
    assert store.choices(analysis_id) == []


@pytest.mark.parametrize("analysis_id", ["", "..", "../analyses", "%", "' OR 1 --"])
def test_only_a_real_id_opens_anything(store, analysis_id):
    searched(store)
    for use in (store.get, store.dataset, store.delete):
        with pytest.raises(OccError, match="deleted"):
            use(analysis_id)


def test_other_accounts_on_the_machine_cannot_read_the_data(tmp_path):
    tmp_path.chmod(0o755)
    searched(Store(tmp_path))
    for name in ("store.sqlite", "analyses", "scratch"):
        assert stat.S_IMODE((tmp_path / name).stat().st_mode) & 0o077 == 0


def test_an_analysis_is_private_until_shared(store):
    ada, ben = Store(store.home, ADA), Store(store.home, BEN)
    analysis_id = searched(ada)
    ada.result(analysis_id)  # now it is in the cache, too
    for read in (ben.get, ben.source, ben.dataset, ben.result, ben.status, ben.choices, ben.copy):
        with pytest.raises(OccError, match="not been shared"):
            read(analysis_id)

    ada.share(analysis_id)
    assert_same_result(ben.result(analysis_id), uninterrupted())
    assert ben.analyses() == []
    copy = ben.get(ben.copy(analysis_id))
    assert (copy.owner, copy.shared, copy.may_change) == (BEN, False, True)

    ada.share(analysis_id, False)
    with pytest.raises(OccError, match="not been shared"):
        ben.result(analysis_id)


@pytest.mark.parametrize("owner", [ADA, None])
def test_only_the_owner_changes_an_analysis(store, owner):
    mine, ben = Store(store.home, owner), Store(store.home, BEN)
    analysis_id = searched(mine)
    mine.share(analysis_id)
    changes = {
        ben.rename: ["Mine"],
        ben.share: [False],
        ben.delete: [],
        ben.submit: [QUICK],
        ben.extend: [{"knndd": {"k": [2]}}],
        ben.cancel: [],
        ben.retry: [],
        ben.save_result: [uninterrupted()],
        ben.save_view: [1, {}],
        ben.name_choice: [1, "Mine", {}],
        ben.set_note: ["Mine", ""],
        ben.delete_choice: ["Mine"],
    }
    for change, arguments in changes.items():
        with pytest.raises(OccError, match="Only its owner"):
            change(analysis_id, *arguments)


def test_a_store_of_a_later_release_is_refused(store):
    with closing(sqlite3.connect(store.home / "store.sqlite")) as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(OccError, match="newer release"):
        Store(store.home)


def test_damage_is_named(store):
    analysis_id = searched(store)
    (store.folder(analysis_id).path / "result-1.zip").unlink()
    with pytest.raises(OccError, match=r"lost its file result-1\.zip"):
        store.result(analysis_id)
    (store.home / "store.sqlite").write_bytes(b"not a database" * 100)
    with pytest.raises(OccError, match="damaged"):
        Store(store.home)
