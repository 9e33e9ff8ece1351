import pytest

from gamehall_clients import ClientError
from gamehall_clients.organiser.roster import read_roster
from gamehall_proto.roster.people import Person, read_people
from tests.rosters import samples

CLEAN = "name,command\nann,./a\nZoë,./z\n"


@pytest.fixture
def read(tmp_path):
    def read(content, name_column=""):
        (tmp_path / "roster.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_roster(tmp_path / "roster.csv", name_column).people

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
    assert [(each.name, each.cell("command")) for each in read(content)] == [("ann", "./a"), ("Zoë", "./z")]


def test_a_bare_list_needs_no_heading(read):
    assert read("ann;\n\nplayer;\n") == [Person("ann"), Person("player")]


@pytest.mark.parametrize(
    "content",
    [
        samples.MOODLE_WITH_USERNAMES,
        samples.MOODLE_WITH_USERNAMES.replace("Last name", "Nachname").replace("First name", "Vorname"),
        samples.CANVAS,
        samples.CANVAS.replace("0123456789abcdef0123456789abcdef01234567", ""),
        samples.CANVAS_NAMES_APART,
        'Section,SIS Login ID,ID,Student\n,,,Points Possible\nA,alee,1,"Lee, Ann"\nA,zray,2,"Ray, Zoë"\n',
        "Login,Full name,Quiz\nalee,Ann Lee,7.5\nzray,Zoë Ray,1\nTotal,,8.5\n",
        "Name,Login\nAnn Lee,alee\nZoë Ray,zray\n",
    ],
)
def test_the_login_column_is_the_name_and_rows_that_are_nobody_are_left_out(read, content):
    assert [person[:2] for person in read(content)] == [("alee", "Ann Lee"), ("zray", "Zoë Ray")]


def test_another_column_can_be_picked(read):
    assert [person[:2] for person in read(samples.CANVAS, "sis user id")] == [
        ("00123", "Ann Lee"),
        ("00124", "Zoë Ray"),
    ]
    assert read(samples.MOODLE_GRADES, "Email address")[0].name == "ann.lee@example.org"
    assert read("Kürzel\nalee\n", "kürzel") == [Person("alee", columns={"Kürzel": "alee"})]
    with pytest.raises(ClientError, match="no column 'login', only 'First name', 'Surname'"):
        read(samples.MOODLE_GRADES, "login")


def test_moodles_two_exports_give_the_same_logins_in_any_order_and_with_any_separator(read):
    heading, *rows = samples.MOODLE_GRADES.splitlines()
    logins = [person.name for person in read(samples.MOODLE_PARTICIPANTS)]
    assert [person.name for person in read("\n".join([heading, *rows[::-1]]))] == logins[::-1]
    for separator in ",;\t:":
        ann, zoe = read(samples.MOODLE_GRADES.replace(",", separator))
        assert [ann.name, zoe.name] == logins
        assert (ann.columns["Quiz: Week (Real)"], ann.columns["Quiz: Week (Real) (2)"]) == ("7.50", "-")


def test_a_wide_title_and_a_row_of_totals_are_nobody(read):
    worked_on = f"People,,,,,,Quizzes,,,Other\n{samples.MOODLE_GRADES}Total,,,,,,7.50,0,7.50,\n"
    assert read(worked_on) == read(samples.MOODLE_GRADES)
    assert [person.name for person in read("ann\ntotal\n")] == ["ann", "total"]


def test_a_login_that_is_an_email_address_is_not_made_public(read):
    assert read(samples.CANVAS.replace("alee", "ann.lee@example.org"))[0].name == read(samples.MOODLE_GRADES)[0].name


def test_made_logins_never_change_since_tokens_and_ratings_belong_to_them(read):
    people = read("Ann Lee\nÉmile van Zoë\nЮлия Шиф\n张 伟\n")
    assert [person.name for person in people] == ["al-gcvuhb4", "ez-cd2krtj", "p-3pgtngh", "p-t7zt62b"]


@pytest.mark.parametrize(
    "content",
    ["ZOË  RAY", "Zoe\u0308\u00a0Ray", 'Student\n"Ray, Zoë"', "Full name\nRay, Zoë", "Surname;Forename\nRay;Zoë"],
)
def test_a_full_name_gets_the_same_login_however_it_is_spelt(read, content):
    assert [person.name for person in read(content)] == [read("Zoë Ray")[0].name]


def test_the_largest_roster_of_people_with_the_same_initials_has_no_login_twice(read):
    rows = "".join(f"A{number},B,a{number}@example.org\n" for number in range(5000))
    assert len({person.name for person in read(f"First name,Last name,Email address\n{rows}")}) == 5000


def test_two_people_of_one_name_are_told_apart_by_their_addresses_and_neither_login_depends_on_the_other(read):
    first, second = read("Name,Email\nAnn Lee,a1@example.org\nAnn Lee,a2@example.org\n")
    assert first.name != second.name
    assert read("Name,Email\nAnn Lee,a2@example.org\n") == [second]


@pytest.mark.parametrize("heading", ["Username", "SIS Login ID", "login", "Student", "Players", "Team", "NetID"])
@pytest.mark.parametrize("title", ["", "Autumn class\n\n"])
def test_a_heading_is_no_player(read, title, heading):
    joined = f"{title}{heading}\r\nabc12\r\n{heading}\r\nabc13\r\n"
    assert [person.name for person in read(joined)] == ["abc12", "abc13"]


def test_a_profile_has_no_password_and_no_token():
    [ann], notes = read_people(f"name,Password,API key,note\nann,hunter2,k,has t{'0' * 32}\n")
    assert ann.profile().columns == {"note": "has "}
    assert notes == ["These columns may hold secrets, so the hall does not get them: 'Password', 'API key'."]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("name\nann\nANN\n", "line 3: ANN is already on line 2"),
        ("name\nann\nan\u200dn\n", "is already on line 2, since the invisible characters in"),
        ("name\nAnn Lee\nbob\ncat\n", "line 2: 'Ann Lee': a name has no spaces"),
        ("Ann Lee\nBob Ray\nann lee\n", "line 3: ann lee is already on line 1; if they are two people"),
        ("Kürzel\nab12\ncd34\n", "line 1: 'Kürzel' may be a heading or a person"),
        ("Élèves\nAnn Lee\nBob Ray\n", "line 1: 'Élèves' may be a heading or a person"),
        ("who,mail\nann,a@b\n", "pick one of 'who', 'mail' with --name-column"),
        ("who,where\nann,here\n", "one heading must be `name`"),
        ('name,note\nann,"oops\nbob,x\n', "line 2 opens a quote"),
        ("team,name\na,ann\nb,", "line 3 has no name"),
        ("name\n", "not 0"),
        (CLEAN.encode("cp1252"), "save it as CSV UTF-8"),
        (b"PK\x03\x04", "workbook"),
    ],
)
def test_a_bad_roster_is_refused_with_the_cause(read, content, cause):
    with pytest.raises(ClientError, match=cause):
        read(content)
