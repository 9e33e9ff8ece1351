"""Rosters in the layouts that Moodle and Canvas write. All have Ann Lee and Zoë Ray."""

MOODLE_PARTICIPANTS = """\
\ufeff"First name","Last name","Email address",Groups
Ann,Lee,ann.lee@example.org,"Lab 1, Lab 2"
Zoë,Ray,zoe.ray@example.org,
"""

MOODLE_WITH_USERNAMES = """\
\ufeff"First name","Last name",Username,"Email address",Groups
Ann,Lee,alee,ann.lee@example.org,"Lab 1, Lab 2"
Zoë,Ray,zray,zoe.ray@example.org,
"""

MOODLE_GRADES = """\
"First name",Surname,"ID number",Institution,Department,"Email address","Quiz: Week (Real)","Quiz: Week (Real)",\
"Course total (Real)","Last downloaded from this course"
Ann,Lee,00123,,,ann.lee@example.org,7.50,-,7.50,1798600000
Zoë,Ray,,,,zoe.ray@example.org,-,-,-,1798600000
"""

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Search (101),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,10.00,(read only)
"Lee, Ann",11,00123,alee,AI 1,7.50,75.00
"Ray, Zoë",12,00124,zray,AI 1 and AI 2,,
"Student, Test",99,,0123456789abcdef0123456789abcdef01234567,AI 1,,
"""

CANVAS_NAMES_APART = """\
LastName;FirstName;ID;SIS Login ID;Section;Search (101)
    Points Possible;;;;;10,00
Lee;Ann;11;alee;AI 1;7,50
Ray;Zoë;12;zray;AI 1;
Teilnehmer;Test;99;0123456789abcdef0123456789abcdef01234567;AI 1;
"""
