import pytest

from dashboard import environment


@pytest.mark.parametrize(("slots", "connections"), [(2, 16), (12, 26)])
def test_the_pool_has_room_for_every_slot_and_its_heartbeat(monkeypatch, slots, connections):
    monkeypatch.setenv("COUNTERSIGN_DATABASE_URL", "postgres://127.0.0.1/countersign")
    assert environment.database(slots)["OPTIONS"]["pool"]["max_size"] == connections
