from gamehall.console import output_console
from gamehall_clients.organiser.cells import table_of


def test_a_wide_table_in_a_pipe_has_each_row_on_one_line(capsys, monkeypatch):
    monkeypatch.delenv("COLUMNS", raising=False)
    table = table_of("Name", *"ABCDEFGH")
    table.add_row(name := "s2404 (Maria de los Angeles Castellanos y Diaz)", *["1234567890"] * 8)
    output_console().print(table)
    _, row = capsys.readouterr().out.splitlines()
    assert row.startswith(name)
