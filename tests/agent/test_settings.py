import pytest

from clew.agent import Agent, UserError


def test_an_argument_outranks_a_variable_which_outranks_the_file(clew_home, monkeypatch):
    (clew_home / "settings.toml").write_text('space = "file"\nuser = "file"\nmax_hops = 5\n')
    monkeypatch.setenv("CLEW_SPACE", "variable")
    monkeypatch.setenv("CLEW_USER", "variable")
    monkeypatch.setenv("CLEW_MAX_HOPS", "")
    found = Agent(space="argument", user=None).settings
    assert (found.space, found.user, found.max_hops) == ("argument", "variable", 5)
    assert found.beam_width == 3


def test_the_home_argument_chooses_the_file(tmp_path):
    (tmp_path / "settings.toml").write_text("max_hops = 2", encoding="utf-8-sig")
    assert Agent(home=tmp_path).settings.max_hops == 2


def test_making_an_agent_starts_nothing_and_hides_the_password(clew_home, monkeypatch):
    monkeypatch.setenv("NEO4J_PASSWORD", "opensesame")
    with Agent() as agent:
        assert agent.settings.neo4j_password.get_secret_value() == "opensesame"
        assert "opensesame" not in repr(agent.settings)
    assert list(clew_home.iterdir()) == []


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"max_hops": 0}, "max_hops: .* 1"),
        ({"hops": 2}, "hops: there is no such setting"),
        ({"records": "remote"}, "records: .*'local'"),
        ({"query_seconds": float("inf")}, "query_seconds"),
        ({"idle_minutes": float("inf")}, "idle_minutes"),
        ({"max_answers": 10**30}, "max_answers"),
        ({"home": 5}, "home"),
        ({"home": "~nobody-of-this-name/clew"}, "home"),
    ],
)
def test_a_bad_argument_is_named(given, message):
    with pytest.raises(UserError, match=f"Bad setting {message}"):
        Agent(**given)


def test_a_bad_variable_is_named(monkeypatch):
    monkeypatch.setenv("CLEW_BEAM_WIDTH", "wide")
    with pytest.raises(UserError, match="Bad setting CLEW_BEAM_WIDTH"):
        Agent()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"max_hops = 99", "max_hops in .*settings.toml"),
        (b"hops = 2", "hops in .*settings.toml: there is no such setting"),
        (b'home = "elsewhere"', "home in .*settings.toml: set CLEW_HOME"),
        (b"max_hops =", "Cannot read .*settings.toml"),
        (b"\xff\xfe", "Cannot read .*settings.toml"),
    ],
)
def test_a_bad_file_is_named(clew_home, content, message):
    (clew_home / "settings.toml").write_bytes(content)
    with pytest.raises(UserError, match=message):
        Agent()
