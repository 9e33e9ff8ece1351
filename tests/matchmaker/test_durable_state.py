from gamehall_matchmaker.cluster.durable_state import DurableStateFile

FORMAT_1 = '{"version":1,"reserved":2000000,"gateways":["gateway-1"],"evicted":["gateway-0"],"drained":[]}'


def test_the_first_releases_file_opens_whole_and_then_remembers_the_extra_games(tmp_path):
    (tmp_path / "ledger.json").write_text(FORMAT_1)
    assert DurableStateFile(tmp_path).remember_extra_games(["openspiel.nim"]) == ["openspiel.nim"]
    state = DurableStateFile(tmp_path)
    assert (state.reserved, state.gateways(), state.is_evicted("gateway-0")) == (2_000_000, ["gateway-1"], True)
    assert state.remember_extra_games(["openspiel.pig"]) == ["openspiel.pig", "openspiel.nim"]
