import pytest

from gamehall_clients import ClientError
from gamehall_clients.organiser.roster import read_roster

CLEAN = "name,command\nann,./a\nZoë,./z\n"


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "roster.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_roster(tmp_path / "roster.csv")

    return read


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r"),
        f"```csv\n{CLEAN}```\n",
        'Class of 27, autumn;;\r\n;;\r\n Command ;NAME;\r\n./a;"ann";\r\n\r\n./z; Zoë ;\r\n;;',
        "sep=|\nPlayer|Command\nann|./a\nZoë|./z",
    ],
)
def test_a_roster_reads_the_same_however_it_is_saved(read, content):
    assert read(content) == [{"name": "ann", "command": "./a"}, {"name": "Zoë", "command": "./z"}]


def test_a_bare_list_needs_no_heading(read):
    assert read("ann;\n\nplayer;\n") == [{"name": "ann"}, {"name": "player"}]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("name\nann\nANN\n", "line 3: ANN is already on line 2"),
        ("name\nann\nan\u200dn\n", "is already on line 2, since the invisible characters in"),
        ("name\nAnn Lee\n", "line 2: 'Ann Lee': a name has no spaces"),
        ("who,mail\nann,a@b\n", "one heading must be `name`"),
        ('name,note\nann,"oops\nbob,x\n', "line 2 opens a quote"),
        ("name\n", "not 0"),
        (CLEAN.encode("cp1252"), "save it as CSV UTF-8"),
        (b"PK\x03\x04", "workbook"),
    ],
)
def test_a_bad_roster_is_refused_with_the_cause(read, content, cause):
    with pytest.raises(ClientError, match=cause):
        read(content)
