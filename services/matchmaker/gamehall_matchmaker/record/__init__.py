"""The database.

`write_queue`, `writer_client` and `reader_client` run in the matchmaker's process, `backup` and `backup_file` in a
command's, and the rest in the recorder or the reader.
"""
