"""SQLite's transactions, for `fsmith probe`: a statement on each line, answered by how it went.

usage: sqlite_adapter.py MOST_SAVEPOINTS

Savepoints nest without end, so no finite machine describes them unless their depth is bounded.
"""

import sqlite3
import sys

most, depth = int(sys.argv[1]), 0
database = sqlite3.connect(":memory:", isolation_level=None)
database.execute("CREATE TABLE t (x UNIQUE DEFAULT 1)")
STATEMENTS = {"INSERT": "INSERT INTO t DEFAULT VALUES", "SAVEPOINT": "SAVEPOINT a"}
STATEMENTS |= {"RELEASE": "RELEASE a", "ROLLBACK_TO": "ROLLBACK TO a"}

for line in map(str.strip, sys.stdin):
    answer = "ok"
    if line == "RESET":
        database.rollback()
        database.execute("DELETE FROM t")
    elif line == "SAVEPOINT" and depth == most:
        answer = "not sent"
    else:
        try:
            database.execute(STATEMENTS.get(line, line))
            depth += (line == "SAVEPOINT") - (line == "RELEASE")
        except sqlite3.IntegrityError:
            answer = "duplicate"
        except sqlite3.OperationalError:
            answer = "error"
    depth = depth if database.in_transaction else 0
    print(answer, flush=True)
