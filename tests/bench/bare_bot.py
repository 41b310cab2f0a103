"""The yardstick for the kit: a blocking socket that keeps all five. Arguments: PORT HANDS."""

import json
import socket
import sys

with socket.create_connection(("127.0.0.1", int(sys.argv[1]))) as dealer:
    dealer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def send(**message):
        dealer.sendall(json.dumps(message).encode() + b"\n")

    send(type="join", name="bare", hands=int(sys.argv[2]))
    for line in dealer.makefile(encoding="utf-8"):
        message = json.loads(line)
        if message["type"] == "turn":
            send(type="exchange", hand=message["hand"], discard=[])
        elif message["type"] == "end":
            break
