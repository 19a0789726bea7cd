"""The SMTP server of the package aiosmtpd, for `fsmith probe`: a command on each line, answered by its reply code.

usage: smtp_adapter.py open|auth

The server runs in this process, on a free port of 127.0.0.1, and delivers nothing. With `auth` it requires a login.
"""

import asyncio
import logging
import smtplib
import sys
import threading

from aiosmtpd.smtp import SMTP, AuthResult

COMMANDS = {
    "HELO": "HELO client",
    "EHLO": "EHLO client",
    "AUTH": "AUTH PLAIN AHVzZXIAc2VjcmV0",
    "MAIL": "MAIL FROM:<a@example.org>",
    "RCPT": "RCPT TO:<b@example.org>",
}


def session() -> SMTP:
    return SMTP(
        object(),
        hostname="server",
        auth_required=sys.argv[1] == "auth",
        auth_require_tls=False,
        authenticator=lambda *_: AuthResult(success=True),
    )


logging.disable()
loop = asyncio.new_event_loop()
server = loop.run_until_complete(loop.create_server(session, "127.0.0.1", 0))
threading.Thread(target=loop.run_forever, daemon=True).start()
client = smtplib.SMTP(local_hostname="client")

for line in map(str.strip, sys.stdin):
    if line == "RESET":
        client.close()
        code, _ = client.connect(*server.sockets[0].getsockname())
    else:
        code, _ = client.docmd(COMMANDS.get(line, line))
    if code == 354:
        client.send("Hello.\r\n.\r\n")
        code, _ = client.getreply()
    print(code, flush=True)
