"""The editor's side of GNU Rocket's protocol, on a loopback port of its own."""

import socket
import struct
import time


class Rocketeer:
    def __init__(self):
        self._server = socket.create_server(("127.0.0.1", 0))
        self._server.settimeout(90)
        self.address, self.connection = self._server.getsockname(), None

    def accept(self):
        self.hang_up()
        self.connection = self._server.accept()[0]
        self.connection.settimeout(90)
        self.connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        assert self.read(19) == b"hello, synctracker!"
        self.send("12s", b"hello, demo!")

    def send(self, layout, *fields):
        """A byte at a time, so that every message arrives in pieces."""
        for byte in struct.pack(f">{layout}", *fields):
            self.connection.sendall(bytes([byte]))
            time.sleep(0.001)

    def set_key(self, track, row, value, curve=0):
        self.send("BIIfB", 0, track, row, value, curve)

    def read(self, count):
        data = b""
        while len(data) < count:
            data += (piece := self.connection.recv(count - len(data)))
            assert piece
        return data

    def receive(self):
        """The name of a track that is asked for, or a row."""
        kind, number = struct.unpack(">BI", self.read(5))
        return {2: lambda: self.read(number).decode(), 3: lambda: number}[kind]()

    def hang_up(self):
        if self.connection:
            self.connection.close()

    def close(self):
        self.hang_up()
        self._server.close()
