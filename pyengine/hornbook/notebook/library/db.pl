:- module(db, [csv_load/2, sqlite_csv/2, sqlite_load/1]).
:- use_foreign_library('hornbook.notebook.tables.loading').
