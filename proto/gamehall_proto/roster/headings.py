"""The headings that say what a roster's column holds. In each list, an earlier heading is preferred to a later one.

They are written as `word_of` leaves them, so `SIS Login ID`, `sis_login_id` and `SISLoginID` are one heading.
"""

from collections.abc import Sequence
from typing import Final

LOGIN: Final = (
    *("username", "sisloginid", "loginid", "login", "loginname", "netid", "usernames", "logins"),
    *("anmeldename", "benutzername", "nomdutilisateur", "nombredeusuario"),
)
NAME: Final = ("name", "names", "player", "entrant")
"""Such a column may hold either logins or full names."""
LONE_NAME: Final = (
    *("players", "entrants", "playername", "participant", "participants", "user", "users", "userid"),
    *("nickname", "handle", "team", "teams", "teamname", "botname", "roster"),
)
"""The same, but only in a roster that has no better column."""
FULL_NAME: Final = ("fullname", "fullnames", "displayname", "realname", "studentname", "sortablename", "nomecompleto")
STUDENT: Final = ("student", "students")
"""Canvas has `Last, First` there, and a typed roster may have logins."""
FIRST_NAME: Final = ("firstname", "givenname", "forename", "vorname", "prénom", "nombre", "nome")
LAST_NAME: Final = ("lastname", "surname", "familyname", "nachname", "nomdefamille", "nom", "apellidos", "cognome")
EMAIL: Final = (
    *("emailaddress", "email", "mail", "emailadresse", "adressedecourriel", "direccióndecorreo", "indirizzoemail"),
)
ID: Final = ("idnumber", "sisuserid", "studentid", "studentnumber", "idnummer", "matrikelnummer", "id")
IDENTITY: Final = (*EMAIL, *ID)
"""What tells two people of one name apart. It is not for the public, so it is a login only on request."""

CERTAIN: Final = frozenset(("name", *LOGIN, *FULL_NAME))
"""Nobody has such a name, so it is a heading wherever it stands."""
KNOWN: Final = frozenset((*CERTAIN, *NAME, *LONE_NAME, *STUDENT, *FIRST_NAME, *LAST_NAME, *IDENTITY))
TELLING_WORDS: Final = KNOWN | {
    *("list", "class", "course", "section", "group", "attendees", "members", "people"),
    *("liste", "lista", "klasse", "classe", "namen", "noms", "nomi", "nomes", "nombres", "naam", "teilnehmer"),
}
"""A line that has one of these among its words may be a heading or a title."""


def word_of(heading: str) -> str:
    return "".join(filter(str.isalnum, heading.casefold()))


def find(headings: Sequence[str], wanted: Sequence[str]) -> str:
    """The heading that is first among the wanted ones, as the roster writes it. Empty if there is none."""
    by_word = {word_of(heading): heading for heading in reversed(headings)}
    return next((by_word[word] for word in wanted if word in by_word), "")
