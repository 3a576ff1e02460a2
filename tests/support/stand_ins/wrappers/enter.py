"""enter.py PLACE WORD...: has the test's process run the words there on these streams, and exits as they do."""
import json
import os
import socket
import sys

with socket.socket(socket.AF_UNIX) as connection:
    connection.connect(os.environ["STAND_IN_WRAPPERS"] + "/socket")
    socket.send_fds(connection, [json.dumps(sys.argv[1:]).encode()], [0, 1, 2])
    sys.exit((connection.recv(1) or b"\xff")[0])
