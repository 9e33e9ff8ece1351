import pytest

from gamehall_clients import ClientError
from gamehall_clients.organiser.roster import read_roster
from gamehall_proto.roster.people import Person, read_people
from tests.support import rosters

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
        rosters.MOODLE_WITH_USERNAMES,
        rosters.MOODLE_WITH_USERNAMES.replace("Last name", "Nachname").replace("First name", "Vorname"),
        rosters.CANVAS,
        rosters.CANVAS.replace("0123456789abcdef0123456789abcdef01234567", ""),
        rosters.CANVAS_NAMES_APART,
        'Section,SIS Login ID,ID,Student\n,,,Points Possible\nA,alee,1,"Lee, Ann"\nA,zray,2,"Ray, Zoë"\n',
        "Login,Full name,Quiz\nalee,Ann Lee,7.5\nzray,Zoë Ray,1\nTotal,,8.5\n",
        "Name,Login\nAnn Lee,alee\nZoë Ray,zray\n",
    ],
)
def test_the_login_column_is_the_name_and_rows_that_are_nobody_are_left_out(read, content):
    assert [person[:2] for person in read(content)] == [("alee", "Ann Lee"), ("zray", "Zoë Ray")]


def test_another_column_can_be_picked(read):
    assert [person[:2] for person in read(rosters.CANVAS, "sis user id")] == [
        ("00123", "Ann Lee"),
        ("00124", "Zoë Ray"),
    ]
    assert read(rosters.MOODLE_GRADES, "Email address")[0].name == "ann.lee@example.org"
    assert read("Kürzel\nalee\n", "kürzel") == [Person("alee", columns={"Kürzel": "alee"})]
    with pytest.raises(ClientError, match="no column 'login', only 'First name', 'Surname'"):
        read(rosters.MOODLE_GRADES, "login")


def test_moodles_two_exports_give_the_same_logins_in_any_order_and_with_any_separator(read):
    heading, *rows = rosters.MOODLE_GRADES.splitlines()
    logins = [person.name for person in read(rosters.MOODLE_PARTICIPANTS)]
    assert [person.name for person in read("\n".join([heading, *rows[::-1]]))] == logins[::-1]
    for separator in ",;\t:":
        ann, zoe = read(rosters.MOODLE_GRADES.replace(",", separator))
        assert [ann.name, zoe.name] == logins
        assert (ann.columns["Quiz: Week (Real)"], ann.columns["Quiz: Week (Real) (2)"]) == ("7.50", "-")


def test_a_wide_title_and_a_row_of_totals_are_nobody(read):
    worked_on = f"People,,,,,,Quizzes,,,Other\n{rosters.MOODLE_GRADES}Total,,,,,,7.50,0,7.50,\n"
    assert read(worked_on) == read(rosters.MOODLE_GRADES)
    assert [person.name for person in read("ann\ntotal\n")] == ["ann", "total"]


def test_a_login_that_is_an_email_address_is_not_made_public(read):
    assert read(rosters.CANVAS.replace("alee", "ann.lee@example.org"))[0].name == read(rosters.MOODLE_GRADES)[0].name


def test_made_logins_never_change_since_tokens_and_ratings_belong_to_them(read):
    people = read("Ann Lee\nÉmile van Zoë\nЮлия Шиф\n张 伟\n")
    assert [person.name for person in people] == ["al-gcvuhb4", "ez-cd2krtj", "p-3pgtngh", "p-t7zt62b"]


@pytest.mark.parametrize(
    "content",
    ["ZOË  RAY", "Zoe\u0308\u00a0Ray", 'Student\n"Ray, Zoë"', "Full name\nRay, Zoë", "Surname;Forename\nRay;Zoë"],
)
def test_a_full_name_gets_the_same_login_however_it_is_written(read, content):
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
    [ann], notes = read_people("name,Password,API key,GitHub PAT,path\nann,hunter2,k,p,sk-learn\n")
    assert ann.profile().columns == {"path": "sk-learn"}
    assert notes[0].endswith("so the hall does not get them: 'Password', 'API key', 'GitHub PAT'.")


@pytest.mark.parametrize("start", ["t", "ghp_", "github_pat_11_", "glpat-", "hf_", "sk-", "sk-proj-"])
def test_a_well_known_token_is_held_back_under_any_heading(read, start):
    [ann] = read(f"name,repo\nann,https://{start}{'0' * 32}@example.org\n")
    assert ann.profile().columns == {"repo": "https://@example.org"}


@pytest.mark.parametrize(
    "content",
    [
        "Name;Vorname;Matrikelnummer\nLee;Ann;7",
        "Name,Surname,ID\nAnn,Lee,7",
        "Name,Surname,ID\nAnn Lee,Lee,7",
        "Nome,Cognome,ID\nAnn,Lee,7",
    ],
)
def test_name_beside_one_half_of_a_full_name_is_the_other_half(read, content):
    assert read(content)[0][:2] == read("Full name,ID\nAnn Lee,7")[0][:2]
    assert read(content, "ID" if "ID" in content else "Matrikelnummer")[0][:2] == ("7", "Ann Lee")


def test_name_beside_a_surname_is_the_login_on_request_and_in_a_file_of_tokens(read):
    assert read("name,surname\nann,Lee", "name")[0].name == read("name,token,surname\nann,t1,Lee")[0].name == "ann"


@pytest.mark.parametrize("heading", ["", "name\n", "Username\n", "Email\n"])
def test_a_list_of_addresses_gets_made_names_unless_they_are_asked_for(read, heading):
    ann, bob = read(content := f"{heading}ann@example.org\nbob@example.org\n")
    assert (ann.name[:2], bob.name[:2], [*ann.columns.values()]) == ("p-", "p-", ["ann@example.org"])
    assert read(content, heading.strip() or "name")[0].name == "ann@example.org"


def test_the_organiser_is_told_that_a_list_without_spaces_is_public():
    [note] = read_people("李明\n王芳\n").notes
    assert "Anyone can see them. To keep full names private, put them under the heading `full name`" in note
    assert [person.full_name for person in read_people("full name\n李明\n王芳\n").people] == ["李明", "王芳"]


@pytest.mark.parametrize("heading", ["", "name\n", "Student\n"])
@pytest.mark.parametrize("king", ["Martin King, Jr.", "King, Jr., Martin", "King, Martin, Jr."])
def test_a_list_of_full_names_needs_no_quotes_around_its_commas(read, heading, king):
    people = read(f"{heading}Smith, John\n{king}\nvan Dyk, Jan\nJane Doe\n")
    assert [person.full_name for person in people] == ["John Smith", "Martin King, Jr.", "Jan van Dyk", "Jane Doe"]


@pytest.mark.parametrize("top", ["Class list\n", "Intro to AI\n", "Name of student", "First name / Last name"])
def test_what_may_be_a_title_is_refused_until_a_heading_settles_it(read, top):
    with pytest.raises(ClientError, match=r"line 1: .* may be a heading or a person, since"):
        read(f"{top}\nJohn Smith\nJane Doe\n")
    assert [person.full_name for person in read(f"{top}\nname\nJohn Smith\nJane Doe\n")] == ["John Smith", "Jane Doe"]


@pytest.mark.parametrize(
    "content", ["student1\nstudent2\nbob", "Team Red\nTeam Blue\nOld Guard", "ann\n\nbob\ncy", "Al B\n\nCy D\n\nEd F"]
)
def test_a_first_line_like_the_others_is_a_person(read, content):
    assert len(read(content)) == 3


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
        ("who,where\nann,here\n", "line 1 has 2 cells, but no heading is known.*--name-column"),
        ("John Smith,00123\nJane Doe,00124\n", "no heading is known. If there are none, add a line"),
        ("John Smith, Physics\nJane Doe, Law\n", "no heading is known"),
        ("Full name\nJohn Smith,00123\n", "line 2 has 2 cells, but there are fewer headings"),
        ("a@example.org\nA@example.org\n", "line 2: A@example.org is already on line 1"),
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
